"""N-gram vocabulary, sparse feature matrices and term weighting."""
