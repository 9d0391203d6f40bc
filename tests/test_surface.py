"""What a release offered stays, unless `tests/cases/surface/breaks.toml` says why it went."""

from tests.helpers.surface import broken_on_purpose, released, surface


def test_the_released_surface_is_still_there(tmp_path):
    # Training is slow, so its keys are held by the test that trains anyway.
    promised = {line for line in released() if not line.startswith("json train ")}
    assert sorted(promised - surface(tmp_path)) == sorted(broken_on_purpose())
