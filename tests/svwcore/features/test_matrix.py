import numpy as np
from hypothesis import given, strategies

from svwcore.features.matrix import SparseMatrix

sizes = strategies.integers(1, 40)


@given(sizes, sizes, strategies.integers(1, 5), strategies.floats(0, 1))
def test_sparse_products_match_dense_products(height, width, columns, density):
    rng = np.random.default_rng(0)
    dense = rng.normal(size=(height, width)) * (rng.random((height, width)) < density * rng.random((height, 1)))
    matrix = SparseMatrix(*dense.nonzero(), dense[dense != 0], dense.shape)
    right, left = rng.normal(size=(width, columns)), rng.normal(size=(height, columns))
    assert np.allclose(matrix @ right, dense @ right, atol=1e-4)
    assert np.allclose(matrix.transposed @ left, dense.T @ left, atol=1e-4)
