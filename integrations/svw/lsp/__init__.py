"""The language server: `svw check` on unsaved text, with explanations and fixes."""
