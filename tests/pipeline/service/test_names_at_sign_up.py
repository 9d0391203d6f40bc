"""The service follows the same rule for names as the files do."""

WALES = "\U0001f3f4\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"


def test_names_that_show_are_taken_and_blank_ones_are_not(start):
    pond = start()
    for name in ("Mia \U0001fa77", f"Rhys {WALES}", "山田\u3000太郎", "Anna\u00a0B"):
        assert pond.get("/v1/players/me", pond.guest(name))["name"] == name
    for name in ("\u3164", "\u2800", "Mia\u3164"):
        pond.post("/v1/players", None, "invalid", name=name)
