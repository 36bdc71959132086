"""Parameters that many tests share."""

import pytest

both_directions = pytest.mark.parametrize("directed", [True, False], ids=["directed", "undirected"])
