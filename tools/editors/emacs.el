;;; -*- lexical-binding: t -*-

(require 'svw)

;; Emacs itself has no Markdown mode.  The server detects the format from the file name.
(add-to-list 'auto-mode-alist '("\\.md\\'" . text-mode))

(defun editor-test-wait-for-diagnostics (count)
  (with-timeout ((string-to-number (getenv "EDITOR_TEST_TIMEOUT"))
                 (error "Timed out waiting for %d diagnostics" count))
    (while (/= count (length (flymake-diagnostics)))
      ;; Batch mode has no command loop and is never idle, so nothing else would start Eglot or Flymake.
      (run-hooks 'post-command-hook)
      (flymake-start)
      (accept-process-output nil 0.1))))

(defun editor-test-run ()
  (require 'flymake)
  (editor-test-wait-for-diagnostics 1)
  (let* ((diagnostic (car (flymake-diagnostics)))
         (start (flymake-diagnostic-beg diagnostic))
         (end (flymake-diagnostic-end diagnostic))
         (action (seq-find (lambda (action) (equal (plist-get action :title) (getenv "EDITOR_TEST_ACTION")))
                           (eglot-code-actions start end))))
    (write-region (buffer-substring-no-properties start end) nil (getenv "EDITOR_TEST_OUTPUT"))
    (eglot-execute (eglot-current-server) action))
  (save-buffer)
  (editor-test-wait-for-diagnostics 0))
