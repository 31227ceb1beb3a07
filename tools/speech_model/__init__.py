"""Build the bundled `speech` model: python -m tools.speech_model --data DIRECTORY"""
