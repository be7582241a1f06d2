from functools import partial

from autograder.api import mistake

layer = partial(mistake, "parameters.recurrent_parameters")
model = partial(mistake, "parameters.model_parameters")
TOTAL = "embedding + recurrent + dense"


def miscounted_layer(advice, formula="G * (D * H + H * H + n * H)", gates=(1, 3, 4)):
    """A wrong count for G gates with n biases, in the layer and in a model that counts the layer again."""
    count = f"(lambda G, D, H, n: {formula})({gates}[['rnn', 'gru', 'lstm'].index(cell)], %s, hidden_size, biases)"
    layer(advice, ("gates[cell] * (input_weights + state_weights + bias_entries)", count % "input_size"))
    model(advice, (TOTAL, f"embedding + {count % 'embedding_size'} + dense"))


for formula, advice in {
    "G * (D * H + H * H)": "The gates' biases are not counted.",
    "G * (D * H + H * H + H)": "You always count one bias vector in each gate, whatever biases says.",
    "G * (D * H + H * H + 2 * H)": "You always count two bias vectors in each gate, whatever biases says.",
    "G * (D * H + H * H + n)": "Each of a gate's biases counts as one number; it is a vector of H.",
    "G * (D * H + H * H + 1)": "A gate's bias counts as one number; each gate has `biases` vectors of H.",
    "G * (D * H + H * H + H + n)": "biases is added to a gate's count; it says how many vectors of H the gate has.",
    "G * (D * H + H * H + n * D)": "A gate's bias has the input's size in your count; it has the hidden size.",
    "G * (D * H + H * H + n * H * H)": "A gate's bias counts as a matrix; it is a vector of H.",
    "G * (D * H + H * H + (n - 1) * H)": "Each gate has one bias vector too few.",
    "G * (D * H + H * H + (n + 1) * H)": "Each gate has one bias vector too many.",
    "G * (D * H + H * H + 2 * n * H)": "The biases are counted twice, as if W and U each had their own.",
    "G * (D * H + H * H) + n * H": "The biases are counted once for the layer; every gate has its own.",
    "G * (D * H + H * H) + n": "biases is added as a plain number; every gate has that many vectors of H.",
    "G * (D * H + H * H + H) + (n - 1) * H": "The second bias is counted once for the layer; every gate has one.",
    "G * (D * H + H * H + G * n * H)": "The biases are multiplied by the number of gates twice.",
    "G * n * (D * H + H * H + H)": "biases multiplies the weight matrices too; it concerns the bias vectors alone.",
    "G * (D * H + n * H)": "U, the matrix from state to state, is not counted.",
    "G * (H * H + n * H)": "W, the matrix from input to state, is not counted.",
    "G * (2 * D * H + n * H)": "U has the shape of W in your count; it maps the state to the state.",
    "G * (2 * H * H + n * H)": "The recurrent layer's input has size H in your count; it has its own size.",
    "G * (D * H + D * D + n * H)": "U is square in the input size in your count; it is square in the hidden size.",
    "G * (D * D + H * H + n * H)": "W is square in your count; it maps the input to the state.",
    "G * (D * H + D * D + n * D)": "The recurrent layer's input size and hidden size have changed places.",
    "G * (D * H + 2 * H + n * H)": "U counts as twice H; it has H rows of H entries.",
    "G * (D * H + H + n * H)": "U counts as a vector; it has H rows of H entries.",
    "G * (D * H + (H ^ 2) + n * H)": "In Python ^ is not a power, so U is miscounted.",
    "G * (D * H + H ^ 2 + n * H)": "In Python ^ is not a power, and it binds more loosely than +.",
    "G * (D + H + n)": "You count the weights of one hidden unit; there are H of them.",
    "G * (D + H + H + H + n * H)": "The sides of each matrix are added; its size is their product.",
    "G * D * H + H * H + n * H": "Only W is multiplied by the number of gates: check your brackets.",
    "D * H + H * H + G * n * H": "Only the biases are multiplied by the number of gates: check your brackets.",
    "G * (D * H + n * H) + H * H": "U is counted once for the layer; every gate has its own.",
    "G * (H * H + n * H) + D * H": "W is counted once for the layer; every gate has its own.",
    "G * D * H + (G * H) ** 2 + G * n * H": "U grows with the square of the number of gates; each has one of (H, H).",
    "G * (D * H + H * H + (2 if cell == 'gru' else n) * H)": "Your GRU always has two biases, as in Keras.",
}.items():
    miscounted_layer(advice, formula)

for gates, advice in {
    (1, 1, 1): "Every cell counts as a single gate; a GRU and an LSTM have several.",
    (1, 4, 3): "The GRU's and the LSTM's numbers of gates have changed places.",
    (1, 2, 3): "The candidate is not counted in the GRU and the LSTM; it has weights like any gate.",
    (0, 2, 3): "The candidate is not counted; it has weights like any gate, and is all that a plain RNN has.",
    (1, 2, 4): "Your GRU has two sets of weights; its candidate has a third.",
    (1, 3, 3): "Your LSTM has three sets of weights; its candidate has a fourth.",
    (1, 4, 4): "Your GRU has as many gates as an LSTM; it has one fewer.",
    (1, 3, 5): "Your LSTM has five sets of weights; the cell state has none of its own.",
    (2, 3, 4): "Your plain RNN has two sets of weights; W, U and b together are one.",
    (4, 4, 4): "Every cell counts as four gates; only the LSTM has that many.",
}.items():
    miscounted_layer(advice, gates=gates)

for add in (layer, model):
    add("biases defaults to 2 in your function; leave the signature as it was.", ("biases: int = 1", "biases: int = 2"))
LENIENT = "A name in capitals is accepted; only the three exact names are known cells."
layer(LENIENT, ("if cell not", "if (cell := cell.lower()) not"))
model(LENIENT, ("(cell, embedding_size", "(cell.lower(), embedding_size"))

for formula, advice in {
    "recurrent + dense": "The embedding table is not counted.",
    "embedding + dense": "The recurrent layer is not counted.",
    "embedding + recurrent": "The dense layer is not counted.",
    "recurrent": "Only the recurrent layer is counted; the model has an embedding and a dense layer too.",
    "G * (embedding + dense) + recurrent": "The number of gates multiplies the whole model, not one layer.",
    "G * embedding + recurrent + dense": "The embedding is counted once for each gate; all gates share it.",
    "embedding + recurrent + G * dense": "The dense layer is counted once for each gate; there is only one.",
    "embedding + G * recurrent + dense": "The recurrent layer is multiplied by its number of gates a second time.",
}.items():
    model(advice, (TOTAL, formula.replace("G", "{'rnn': 1, 'gru': 3, 'lstm': 4}[cell]")))

for formula, advice in {
    "vocabulary_size * hidden_size": "The embedding's rows have the hidden size in your count; they have size E.",
    "vocabulary_size + embedding_size": "The sides of the embedding table are added; its size is their product.",
    "(vocabulary_size + 1) * embedding_size": "The embedding has one row too many: no bias, and no extra padding row.",
    "(vocabulary_size + 4) * embedding_size": "The embedding has four rows too many: V includes the special ids.",
    "(vocabulary_size - 1) * embedding_size": "The embedding has one row too few: the padding's row counts too.",
    "vocabulary_size * (embedding_size + 1)": "You count a bias for each word; the embedding has none.",
    "(vocabulary_size + biases) * embedding_size": "You count `biases` vectors for the embedding; it has none.",
    "vocabulary_size": "The embedding counts one number for each word; each word has a vector of E.",
    "embedding_size": "The embedding counts as a single vector; it has one for each word.",
    "embedding_size * hidden_size": "The embedding is (E, H) in your count; it has one row of E for each word.",
}.items():
    model(advice, ("vocabulary_size * embedding_size", formula))

for arguments, advice in {
    "vocabulary_size, hidden_size, biases": "The recurrent layer reads inputs of size V; it reads the embeddings.",
    "embedding, hidden_size, biases": "The recurrent layer reads the whole table; its input is one word's embedding.",
    "embedding_size, embedding_size, biases": "The recurrent layer's state has the embedding's size in your count.",
    "embedding_size, outputs, biases": "The recurrent layer's state has the size of the outputs in your count.",
    "embedding_size, hidden_size, outputs": "outputs stands in for the recurrent layer's number of biases.",
}.items():
    model(advice, ("embedding_size, hidden_size, biases)", f"{arguments})"))

for formula, advice in {
    "hidden_size * outputs": "The dense layer's bias is not counted.",
    "hidden_size * outputs + 1": "The dense layer has a single bias in your count; it has one for each output.",
    "hidden_size * outputs + hidden_size": "The dense layer's bias has size H in your count, not `outputs`.",
    "hidden_size * outputs + biases * outputs": "biases is applied to the dense layer too, which always has one bias.",
    "hidden_size * outputs + biases": "biases is added for the dense layer, which has one bias for each output.",
    "hidden_size * outputs + biases * hidden_size": "The dense layer gets a gate's biases; it has one for each output.",
    "hidden_size * outputs + 2 * outputs": "The dense layer's bias is counted twice.",
    "embedding_size * outputs + outputs": "The dense layer reads the embedding in your count; it reads the last state.",
    "(hidden_size + 1) * vocabulary_size": "The dense layer scores every word in your count; it has `outputs` scores.",
    "hidden_size + 1": "The dense layer has a single output in your count, whatever outputs says.",
    "hidden_size + outputs": "The sides of the dense layer are added; it has a whole matrix, and a bias.",
    "outputs": "The dense layer's matrix is not counted, only its bias.",
}.items():
    model(advice, ("hidden_size * outputs + outputs", formula))
