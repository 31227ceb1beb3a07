- id: svw
  name: svw
  description: Report spoken-style sentences in documentation
  # -P keeps the modules of the repository being checked from shadowing svw's own.
  entry: python -P -m svw.hook
  language: python
  language_version: python3.15
  # svw chooses among the staged files itself, because its settings may include any name.
  types: [file]
  require_serial: true
- id: svw-fix
  name: svw --fix
  description: Apply the safe fixes to spoken-style sentences, and report the rest
  entry: python -P -m svw.hook --fix
  language: python
  language_version: python3.15
  types: [file]
  require_serial: true
