"""The implementation of `svw filter`: inputs -> blocks -> records (one module per format) -> labels -> output."""
