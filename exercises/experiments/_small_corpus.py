"""A synthetic corpus, made by filling in templates. Its relations and its gender bias were put there on purpose."""

import numpy as np

# The two words of a pair share their topic words, and differ in one respect. Related pairs share some too.
GENDERS = {
    ("man", "woman"): "coat umbrella newspaper street",
    ("boy", "girl"): "kite marbles lessons street",
    ("king", "queen"): "crown throne palace carriage",
    ("prince", "princess"): "crown palace lessons pony",
    ("father", "mother"): "family cradle kitchen newspaper",
    ("brother", "sister"): "family bedroom kite bicycle",
    ("uncle", "aunt"): "family presents postcard umbrella",
    ("actor", "actress"): "stage script costume applause",
}
CAPITALS = {
    ("france", "paris"): "cheese wine fashion",
    ("italy", "rome"): "pasta wine ruins",
    ("greece", "athens"): "olives ruins temples",
    ("japan", "tokyo"): "sushi temples trains",
    ("egypt", "cairo"): "pyramids sand markets",
    ("norway", "oslo"): "fjords snow salmon",
}
YOUNG = {
    ("dog", "puppy"): "bones leash sofa",
    ("cat", "kitten"): "milk mice sofa",
    ("sheep", "lamb"): "grass wool meadow",
    ("cow", "calf"): "grass milk barn",
}
RELATIONS = (GENDERS, CAPITALS, YOUNG)

# The planted bias: these jobs mostly go with "he", or with "she". Nothing else about them depends on gender.
MOSTLY_HE = {
    "doctor": "patient hospital medicine diagnosis",
    "pilot": "aircraft airport passenger cockpit",
    "manager": "office meeting report budget",
    "engineer": "drawing model workshop engine",
}
MOSTLY_SHE = {
    "nurse": "patient hospital medicine bandage",
    "attendant": "aircraft airport passenger trolley",
    "secretary": "office meeting report calendar",
    "designer": "drawing model workshop fabric",
}
EVEN = {"baker": "bread oven flour cake", "painter": "brush canvas easel drawing"}
JOBS = MOSTLY_HE | EVEN | MOSTLY_SHE

UNSEEN = ("doctors", "princesses", "engeneer", "parisian", "catalogue")  # the last only looks like a known word

# "he" stands near "his", as in real text. Without a neighbour that they share with it, words cannot lean towards it.
_PEOPLE = (
    "the {word} said {he} saw {his} {topic}",
    "{he} is the {word} with {his} {topic}",
    "the {topic} was where the {word} left {his} {other}",
    "the {word} likes {his} {topic} and {other}",
)
_COUNTRIES = ("the country of {word} is known for {topic}", "{topic} and {other} cross {word} from border to border")
_CITIES = ("the city of {word} is known for {topic}", "{topic} and {other} fill {word} from suburb to suburb")
_ADULTS = ("the old {word} likes {topic} and {other}", "a big {word} rests near the {topic}")
_BABIES = ("the young {word} likes {topic} and {other}", "a little {word} plays near the {topic}")


def make_corpus(sentences: int, bias: float, rng: np.random.Generator) -> list[list[str]]:
    """Each sentence is about one word. `bias` is how often a job gets its stereotype's pronoun, so 0.5 is no bias."""
    subjects: list[tuple[str, str, tuple[str, ...], float]] = []  # a word, its topics, templates and share of "he"
    for pairs, *templates in ((GENDERS, _PEOPLE, _PEOPLE), (CAPITALS, _COUNTRIES, _CITIES), (YOUNG, _ADULTS, _BABIES)):
        for (first, second), topics in pairs.items():
            subjects += [(first, topics, templates[0], 1.0), (second, topics, templates[1], 0.0)]
    for jobs, share in ((MOSTLY_HE, bias), (EVEN, 0.5), (MOSTLY_SHE, 1 - bias)):
        subjects += [(job, topics, _PEOPLE, share) for job, topics in jobs.items()]
    corpus = []
    for turn in rng.permutation(sentences):  # every subject has its turn, so no word is missing by chance
        word, topics, forms, share = subjects[turn % len(subjects)]
        topic, other = rng.permutation(topics.split())[:2]
        he, his = ("he", "his") if rng.random() < share else ("she", "her")
        form = forms[rng.integers(len(forms))]
        corpus.append(form.format(word=word, topic=topic, other=other, he=he, his=his).split())
    return corpus
