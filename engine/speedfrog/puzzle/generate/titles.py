"""Puzzles' titles, in English and German. A title is a subject and a place: "Leapfrog at the weir".

Only the English title is stored, and `translated` looks its two parts up. So no phrase may be removed here.
"""

from functools import cache

from engine.rng import Rng

LANGUAGES = ("en", "de")
Phrases = dict[str, str]  # the German for each English phrase

_SUBJECTS: dict[str, Phrases] = {  # by theme
    "shuffle": {
        "Changing places": "Platzwechsel",
        "Tight squeeze": "Gedränge",
        "Huddling up": "Zusammenrücken",
    },
    "step back": {"Run-up": "Anlauf", "Backstroke": "Rückenschwimmen", "Crayfish walk": "Krebsgang"},
    "leapfrog": {"Leapfrog": "Bockspringen", "Piggyback": "Huckepack", "Dance for two": "Tanz zu zweit"},
    "homecoming": {"Homecoming": "Heimkehr", "Clan reunion": "Sippentreffen", "Final sprint": "Endspurt"},
    "quiet start": {"Soft steps": "Leise Schritte", "Early calm": "Morgenstille", "Waking up": "Erwachen"},
    "crossing": {"Crossing": "Überfahrt", "Bank to bank": "Von Ufer zu Ufer", "Long journey": "Weite Reise"},
    "highway": {"Frog trail": "Froschpfad", "Single file": "Gänsemarsch", "Migration": "Froschwanderung"},
    "detour": {"Detour": "Umweg", "Winding path": "Schlängelpfad", "Whirlpool": "Strudel"},
    "springboard": {"Springboard": "Sprungbrett", "Stepping stone": "Trittstein", "Patience": "Geduldsprobe"},
    "grand chain": {
        "Grand chain": "Große Sprungkette",
        "Skimming stones": "Hüpfende Steine",
        "Leaps and bounds": "Sprung auf Sprung",
    },
    "ladder": {"Frog ladder": "Froschleiter", "Leg-up": "Räuberleiter", "Living bridge": "Lebende Brücke"},
}
# For a puzzle with no theme. Thirteen shares no factor with the number of places, so every pair comes up.
_PASTIMES: Phrases = {
    "Morning swim": "Morgenbad",
    "Frog concert": "Froschkonzert",
    "Splashing": "Planschen",
    "Picnic": "Picknick",
    "Tadpole race": "Kaulquappenrennen",
    "Hide-and-seek": "Versteckspiel",
    "Fly hunt": "Fliegenjagd",
    "Summer rain": "Sommerregen",
    "Moonlight": "Mondschein",
    "Day out": "Ausflug",
    "Afternoon nap": "Mittagsschlaf",
    "Playing tag": "Fangenspielen",
    "Dragonfly dance": "Libellentanz",
}
# Each family has six places and comes every fifth day, so thirty days in a row have thirty titles.
_PLACES: dict[str, Phrases] = {
    "scattered": {
        "in open water": "im offenen Wasser",
        "among the lilies": "zwischen den Seerosen",
        "in the duckweed": "in der Entengrütze",
        "in the shallows": "im seichten Wasser",
        "under the willow": "unter der Weide",
        "on the village pond": "auf dem Dorfteich",
    },
    "walls": {
        "at the weir": "am Wehr",
        "at the beaver dam": "am Biberdamm",
        "behind the reeds": "hinter dem Schilf",
        "at the sluice": "an der Schleuse",
        "by the fallen tree": "am umgestürzten Baum",
        "at the footbridge": "am Steg",
    },
    "mirrored": {
        "on Mirror Lake": "am Spiegelsee",
        "in Butterfly Bay": "in der Schmetterlingsbucht",
        "in the swan's wake": "im Kielwasser des Schwans",
        "at the twin ponds": "an den Zwillingsteichen",
        "under the heron's wings": "unter Reiherflügeln",
        "on glassy water": "auf spiegelglattem Wasser",
    },
    "islands": {
        "among the islets": "zwischen den Inselchen",
        "among the rocks": "zwischen den Felsen",
        "by the sandbanks": "an den Sandbänken",
        "among the tussocks": "zwischen den Grasbüscheln",
        "by the ducks' nests": "bei den Entennestern",
        "in the marsh": "im Moor",
    },
    "ring": {
        "round the lagoon": "rund um die Lagune",
        "at the old well": "am alten Brunnen",
        "at the spring": "an der Quelle",
        "in the castle moat": "im Burggraben",
        "in the round cove": "in der runden Bucht",
        "among the ripples": "zwischen den Wasserringen",
    },
}
# No new title has these, but stored days do.
_STORED_SUBJECTS: Phrases = {
    "Shuffle": "Platzwechsel",
    "Step back": "Schritt zurück",
    "Quiet start": "Leiser Anfang",
    "Highway": "Froschpfad",
    "Ladder": "Leiter",
    "Hopping": "Hüpfen",
}
_STORED_PLACES: Phrases = {
    "on the open pond": "auf dem offenen Teich",
    "at the wall": "an der Mauer",
    "in the mirror": "im Spiegel",
    "among the islands": "zwischen den Inseln",
    "round the ring": "rund um den Ring",
}


def title_of(turn: int, family: str, theme: str | None, rng: Rng) -> str:
    """`turn` counts the days, or the puzzles of the bank. It alone picks the place."""
    places = list(_PLACES[family])
    subjects = list(_SUBJECTS[theme] if theme else _PASTIMES)
    subject = subjects[rng.below(len(subjects)) if theme else turn % len(subjects)]
    return f"{subject} {places[turn // len(_PLACES) % len(places)]}"


def translated(title: str) -> dict[str, str]:
    """The title by language. One that an editor wrote is the same in all."""
    return dict(zip(LANGUAGES, (title, _german().get(title, title)), strict=True))


@cache
def _german() -> Phrases:
    subjects = [
        item for phrases in (*_SUBJECTS.values(), _PASTIMES, _STORED_SUBJECTS) for item in phrases.items()
    ]
    places = [item for phrases in (*_PLACES.values(), _STORED_PLACES) for item in phrases.items()]
    return {f"{subject} {place}": f"{what} {where}" for subject, what in subjects for place, where in places}
