"""What students mix up, and what they leave out. Each number is a cost: the likelier the slip, the lower."""

from autograder.data.edits import EditKind as Kind

NUMERIC = ("int", "float", "array", "tensor")
GENERATORS = ("Generator", "RandomState")
# NumPy's global functions that a generator has by another name. `{0}` are the arguments.
OLDER_DRAWS = {"rand": "random(({0},))", "randn": "standard_normal(({0},))", "randint": "integers({0})"}
OPERATORS: dict[str, dict[str, float]] = {
    "+": {"-": 1, "*": 1.4, "/": 2.5, "@": 3},
    "-": {"+": 1, "*": 2, "/": 1.8},
    "*": {"@": 1, "+": 1.4, "/": 1.2, "**": 1.4, "-": 2, "&": 2.5},
    "/": {"*": 1.2, "//": 1.2, "-": 2, "%": 2, "+": 2.5},
    "//": {"/": 1, "%": 1.2, "*": 2},
    "%": {"//": 1, "/": 2},
    "**": {"*": 1.2, "/": 2.5},
    "@": {"*": 1, "+": 2.5},
    "^": {"**": 0.5},
    "&": {"|": 1},
    "|": {"&": 1},
}
COMPARISONS: dict[str, dict[str, float]] = {
    "<": {"<=": 0.8, ">": 1.2, ">=": 1.5, "!=": 1.8, "==": 2},
    "<=": {"<": 0.8, ">=": 1.2, ">": 1.5, "==": 1.8},
    ">": {">=": 0.8, "<": 1.2, "<=": 1.5, "!=": 1.8, "==": 2},
    ">=": {">": 0.8, "<=": 1.2, "<": 1.5, "==": 1.8},
    "==": {"!=": 1, "<=": 1.5, ">=": 1.5, "<": 2, ">": 2, "in": 2, "is": 2},
    "!=": {"==": 1, "<": 1.5, ">": 1.5, "not in": 2, "is not": 2},
    "in": {"not in": 1, "==": 2},
    "not in": {"in": 1, "!=": 2},
    "is": {"is not": 1, "==": 1},
    "is not": {"is": 1, "!=": 1},
}
_FAMILIES = """
    sum mean max min prod | cumprod prod cumsum | mean median average | std var | argmax argmin max min argsort |
    maximum minimum | any all | sort argsort | sorted reversed list set | floor ceil round int | int float round bool |
    exp log sqrt square abs | log log2 log10 log1p | tanh tan arctan sigmoid relu | sin cos |
    softmax log_softmax sigmoid | zeros ones | zeros_like ones_like | dot multiply outer |
    empty zeros | ndarray zeros | empty_like zeros_like | new_empty new_zeros |
    matmul multiply | inner outer dot | tile repeat | stack concatenate vstack hstack | stack cat | reshape transpose |
    view permute | squeeze unsqueeze | asarray array | append extend add | pop remove | keys values items |
    lower upper | strip lstrip rstrip | find rfind | index count | startswith endswith | isalpha isalnum isdigit |
    tril triu | float64 float32 int64 | float32 int32 | float16 float64 | float double long | len sum | list tuple |
    random normal uniform standard_normal | rand randn | rand_like randn_like |
    size ndim | RNN LSTM GRU | train eval | isclose equal | ValueError IndexError KeyError TypeError Exception
"""
_REDUCTIONS = """
    sum mean max min amax amin prod std var argmax argmin argsort sort norm any all cumsum cumprod count_nonzero
    stack concatenate cat squeeze softmax log_softmax flip repeat split append
"""
FAMILIES = [family.split() for family in _FAMILIES.split("|")]
REDUCTIONS = frozenset(_REDUCTIONS.split())
OPTIONS = {  # by the function that takes them
    "sorted": ["reverse=True"],
    "sort": ["reverse=True", "kind='stable'"],
    "argsort": ["kind='stable'", "descending=True"],
    "searchsorted": ["side='right'"],
    "concatenate": ["axis=None"],
    "enumerate": ["start=1"],
    **{name: ["ddof=1"] for name in ("std", "var")},
    **{name: ["batch_first=True"] for name in ("RNN", "LSTM", "GRU")},
    **{
        name: ["dtype=float", "dtype=int"]
        for name in ("zeros", "ones", "full", "empty", "array", "asarray", "zeros_like", "ones_like", "full_like")
    },
}

# What may have been left out around a value. `{0}` is the value, in brackets if need be, and `{1}` its bare text.
_NUMBER = [
    ("-{0}", Kind.SIGN, 1.7),
    ("1 - {0}", Kind.MISSING_TERM, 2.2),
    ("1 + {0}", Kind.MISSING_TERM, 2.8),
    ("{0} ** 2", Kind.MISSING_STEP, 2.0),
    ("{0} ** 0.5", Kind.MISSING_STEP, 2.0),
    ("abs({1})", Kind.MISSING_STEP, 2.4),
    ("2 * {0}", Kind.MISSING_TERM, 2.8),
    ("{0} / 2", Kind.MISSING_TERM, 3.0),
    ("1 / {0}", Kind.MISSING_STEP, 3.2),
]
_SEQUENCE = [
    ("{0}[::-1]", Kind.DIRECTION, 2.0),
    ("{0}[1:]", Kind.OFF_BY_ONE, 2.4),
    ("{0}[:-1]", Kind.OFF_BY_ONE, 2.4),
    ("{0}[0]", Kind.INDEX, 2.6),
    ("{0}[-1]", Kind.INDEX, 2.6),
]
_AXES = [
    ("{0}[..., None]", Kind.SHAPE, 2.0),
    ("{0}[:, None]", Kind.SHAPE, 2.4),
    ("{0}[None]", Kind.SHAPE, 2.8),
    ("{0}.squeeze(-1)", Kind.SHAPE, 2.6),
    ("{0}.reshape(-1)", Kind.SHAPE, 2.6),
    ("{0}.sum()", Kind.MISSING_STEP, 2.8),
    ("{0}.mean()", Kind.MISSING_STEP, 3.0),
]
STEPS = {
    "int": [
        ("{0} + 1", Kind.OFF_BY_ONE, 1.4),
        ("{0} - 1", Kind.OFF_BY_ONE, 1.4),
        ("-{0}", Kind.SIGN, 2.0),
        ("2 * {0}", Kind.MISSING_TERM, 2.6),
        ("{0} ** 0.5", Kind.MISSING_STEP, 2.2),
        ("max({1}, 0)", Kind.MISSING_STEP, 2.8),
        ("max({1}, 1)", Kind.MISSING_STEP, 2.8),
        ("abs({1})", Kind.MISSING_STEP, 2.8),
        ("float({1})", Kind.TYPE, 3.0),
        ("str({1})", Kind.TYPE, 2.2),
    ],
    "float": [*_NUMBER, ("int({1})", Kind.TYPE, 2.4), ("np.float64({1})", Kind.TYPE, 2.6)],
    "bool": [("not {0}", Kind.CONDITION, 1.8)],
    "str": [
        *_SEQUENCE,
        ("{0}.lower()", Kind.MISSING_STEP, 2.0),
        ("{0}.strip()", Kind.MISSING_STEP, 2.4),
        ("int({1})", Kind.TYPE, 2.2),
    ],
    "list": [
        *_SEQUENCE,
        ("list({1})", Kind.IN_PLACE, 1.8),
        ("len({1})", Kind.MISSING_STEP, 2.6),
        ("tuple({1})", Kind.TYPE, 2.8),
        ("''.join({1})", Kind.TYPE, 2.6),
        ("np.array({1})", Kind.TYPE, 2.4),
    ],
    "tuple": [*_SEQUENCE, ("list({1})", Kind.TYPE, 2.4)],
    "dict": [
        ("dict({1})", Kind.IN_PLACE, 1.8),
        ("{0}.items()", Kind.MISSING_STEP, 2.0),
        ("{0}.values()", Kind.MISSING_STEP, 2.0),
    ],
    "set": [("sorted({1})", Kind.MISSING_STEP, 2.0)],
    "range": [("reversed({1})", Kind.DIRECTION, 1.5)],
    "array": [
        *_NUMBER,
        *_SEQUENCE,
        *_AXES,
        ("np.copy({1})", Kind.IN_PLACE, 2.2),  # .copy() also reorders the memory, which mends other faults
        ("np.tanh({1})", Kind.MISSING_STEP, 2.0),
        ("np.exp({1})", Kind.MISSING_STEP, 2.8),
        ("np.log({1})", Kind.MISSING_STEP, 2.8),
        ("{0}.astype(float)", Kind.TYPE, 2.6),
        ("{0}.astype(int)", Kind.TYPE, 2.8),
        ("{0}.astype(bool)", Kind.TYPE, 2.8),
        ("{0}.tolist()", Kind.TYPE, 3.2),
    ],
    "tensor": [
        *_NUMBER[:2],
        *_SEQUENCE,
        *_AXES,
        ("{0}.item()", Kind.TYPE, 1.8),
        ("{0}.detach()", Kind.MISSING_STEP, 2.6),
        ("{0}.float()", Kind.TYPE, 2.8),
        ("{0}.sigmoid()", Kind.MISSING_STEP, 2.4),
    ],
}
STEPS_OF_A_MATRIX = [
    ("{0}.T", Kind.TRANSPOSE, 1.5),
    ("{0}.swapaxes(0, 1)", Kind.TRANSPOSE, 2.2),
    ("{0}.swapaxes(-1, -2)", Kind.TRANSPOSE, 2.4),
    ("{0}.sum(0)", Kind.MISSING_STEP, 2.2),
    ("{0}.sum(-1)", Kind.MISSING_STEP, 2.8),
    ("{0}[:, ::-1]", Kind.DIRECTION, 2.6),
    ("{0}[:, -1]", Kind.INDEX, 2.8),
    ("{0}[:, 1:]", Kind.OFF_BY_ONE, 3.0),
]
