"""From labelled texts to a model: reading, indexing, learning and calibration."""
