;;; svw.el --- Spoken-style sentences in Eglot  -*- lexical-binding: t -*-

;;; Commentary:

;; For Emacs 29 or later.  Put this file on `load-path', and add to your init
;; file: (require 'svw)

;;; Code:

(defvar eglot-server-programs)

(defgroup svw nil
  "Spoken-style sentences in documents."
  :group 'text)

(defcustom svw-severity "information"
  "The severity of a finding, from the next start of the server."
  :type '(choice (const "error") (const "warning") (const "information") (const "hint")))

(defcustom svw-modes
  '(markdown-mode markdown-ts-mode gfm-mode rst-mode adoc-mode latex-mode LaTeX-mode text-mode)
  "The major modes in which svw starts.  Set it before loading svw."
  :type '(repeat symbol))

(defun svw--command (&rest _)
  "How Eglot starts the server."
  `("svw" "lsp" :initializationOptions (:severity ,svw-severity)))

(defun svw--start ()
  "Start Eglot in a file whose mode is one of `svw-modes'.
Modes that only derive from one, as YAML's does from `text-mode', do not count."
  (when (and buffer-file-name (memq major-mode svw-modes))
    (eglot-ensure)))

(with-eval-after-load 'eglot
  (dolist (mode svw-modes)
    ;; Eglot takes the first entry that fits a mode or its ancestors, so
    ;; `text-mode' goes last and leaves other servers their modes.
    (add-to-list 'eglot-server-programs (cons mode #'svw--command) (eq mode 'text-mode))))

(add-hook 'after-change-major-mode-hook #'svw--start)

(provide 'svw)
;;; svw.el ends here
