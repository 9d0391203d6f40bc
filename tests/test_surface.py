"""What a release offered stays. Only additions are allowed."""

from tests.helpers.surface import released, surface


def test_the_released_surface_is_still_there(tmp_path):
    # Training is slow, so its keys are held by the test that trains anyway.
    promised = {line for line in released() if not line.startswith("json train ")}
    assert sorted(promised - surface(tmp_path)) == []
