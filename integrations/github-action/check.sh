#!/usr/bin/env bash
# The last step of action.yml, which sets the variables.
set -eo pipefail

exit_with_error() {
  echo "::error::$1"
  exit 2
}

# Prints the root of the repository that contains the path $1 or, for a checkout with `path:`, of those below it.
find_repositories() {
  local directory=$1
  if [[ ! -d $directory ]]; then directory=$(dirname -- "$directory"); fi
  git -C "$directory" rev-parse --show-toplevel 2>/dev/null ||
    (cd -- "$directory" && find "$PWD" -type d -exec test -e '{}/.git' ';' -prune -print)
}

# actions/checkout fetches one commit of one branch by default, and a diff needs the merge base.
fetch_base() {
  local repository=$1 deepen=()
  if [[ $(git -C "$repository" rev-parse --is-shallow-repository) == true ]]; then
    deepen=(--unshallow)
  elif git -C "$repository" rev-parse --quiet --verify "$base^{commit}" >/dev/null; then
    return
  fi
  GIT_TERMINAL_PROMPT=0 git -C "$repository" fetch --quiet --no-tags "${deepen[@]}" origin "$refspec" \
    "$(git -C "$repository" rev-parse HEAD)" </dev/null ||
    exit_with_error "svw cannot fetch the history to compare with. Set fetch-depth: 0 on actions/checkout."
}

# As in the installation step.
export LD_LIBRARY_PATH="${PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
# Not through PATH, which the colon of a Windows drive would split.
svw="$RUNNER_TEMP/svw/bin/svw"
if [[ $RUNNER_OS == Windows ]]; then svw="$RUNNER_TEMP/svw/Scripts/svw.exe"; fi

# In a container job the checkout belongs to another user. Git before 2.38 takes safe.directory only from a file.
git config --file "$RUNNER_TEMP/svw/gitconfig" include.path "${GIT_CONFIG_GLOBAL:-$HOME/.gitconfig}"
export GIT_CONFIG_GLOBAL="$RUNNER_TEMP/svw/gitconfig"
git config --global safe.directory '*'

read -ra options <<<"${SVW_ARGUMENTS//$'\n'/ }"
paths=()
while read -r path; do
  if [[ -n $path ]]; then paths+=("$path"); fi
done <<<"$SVW_PATHS"

base='' reference=''
case $SVW_DIFF in
  off | false | "") ;;
  auto)
    if [[ -n $SVW_MERGE_GROUP_BASE ]]; then
      base=$SVW_MERGE_GROUP_BASE
      refspec=$base
    elif [[ -n $GITHUB_BASE_REF ]]; then
      base="refs/remotes/origin/$GITHUB_BASE_REF"
      refspec="+refs/heads/$GITHUB_BASE_REF:$base"
    fi
    reference=$base
    ;;
  *) reference=$SVW_DIFF ;;
esac
if [[ -n $reference ]]; then options+=("--diff=$reference"); fi

while read -r repository; do
  if [[ $GITHUB_EVENT_NAME == pull_request_target && $(git -C "$repository" rev-parse HEAD) == "$GITHUB_SHA" ]]; then
    exit_with_error "On pull_request_target, the default checkout has none of the pull request's changes. Use the\
 pull_request event, or check out the pull request's head: ref: \${{ github.event.pull_request.head.sha }}"
  fi
  if [[ -n $base ]]; then fetch_base "$repository"; fi
  # In a sparse or blobless checkout, this fetches the old versions of the changed files, which svw never does.
  if [[ -n $reference ]]; then
    git -C "$repository" diff --shortstat --no-ext-diff --no-textconv --merge-base --end-of-options "$reference" \
      </dev/null &>/dev/null || true
  fi
done < <(for path in "${paths[@]:-.}"; do find_repositories "$path" || true; done | sort -u)

if [[ -n $SVW_SARIF_FILE ]]; then
  mkdir -p -- "$(dirname -- "$SVW_SARIF_FILE")"
  : >"$SVW_SARIF_FILE"
  # The run below repeats any error, and gives the exit code. Only this one warns of GitHub's limit on results.
  "$svw" check "${options[@]}" --format sarif -- "${paths[@]}" 2>&1 >"$SVW_SARIF_FILE" | grep SARIF || true
fi
"$svw" check "${options[@]}" --format github -- "${paths[@]}"
