"""Check one document. `checker` runs the pipeline; `scoring`, `exempting`, `explaining` and `fixing` are its stages."""
