"""The neural networks that score unlabelled text for the student. Only this package needs PyTorch."""
