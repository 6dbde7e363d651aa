import csv
import io
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cubemark_schema.errors import BadInput, TooLarge
from cubemark_schema.text.csv_text import SEPARATORS
from cubemark_voting.rating.log import CHOICES
from cubemark_voting.rating.vote_files import MAX_MODELS, read_votes

HEADER = "model_a,model_b,winner\n"
FLAGS = "model_a,model_b,winner_model_a,winner_model_b,winner_tie\n"
JSON_VOTE = '{"model_a": "x", "model_b": "y", "winner": "A"}\n'


def tally_votes(text, source):
    log = read_votes(text, source)
    assert {*log.left, *log.right} == set(range(len(log.models)))
    rows = zip(log.left, log.right, log.choice, strict=True)
    return Counter((log.models[left], log.models[right], CHOICES[choice]) for left, right, choice in rows)


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "x,y,model_a\ny,z,both_bad",
        "Model A;Model B;Winner\nx;y;A\ny;z;BOTH_BAD\n",
        "winner\tid\tMODEL_B\tmodelA\nleft\t1\ty\tx\ntie (bothbad)\t2\tz\ty\n",
        'sep=,\nVotes, "May\n\n"model_a", "model_b", "choice",\n x , "y", Model_A ,\n,,,\n\n  \ny,z,both bad,\n',
        HEADER + "x,y,a\n" + HEADER + "y,z,both-bad\n",
        'prompt,model_a,model_b,winner\n"two\nlines, ""quoted""' + "." * 200_000 + '",x,y,a\n5" nail,y,z,both_bad\n',
        JSON_VOTE + '\n{"id": [1], "choice": "BOTH_BAD", "modelB": "z", "modelA": "y", "voter_id": null}',
        f'[\n  {JSON_VOTE},\n  {{\n"model_a": "y",\n"model_b": "z",\n"winner": "both_bad"}}\n]\n',
    ],
    ids=["clean", "semicolons", "tabs", "untidy", "two files joined", "long text", "JSON Lines", "JSON"],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(text):
    assert tally_votes(text, "votes.csv") == {("x", "y", "left"): 1, ("y", "z", "both_bad"): 1}


@pytest.mark.parametrize(
    "text",
    [
        "id,model_a,model_b,prompt,winner_model_a,winner_model_b,winner_tie\n"
        '0,x,y,"[""Hi""]",1,0,0\n1,y,z,,0,1,0\n2,z,x,,0,0,1\n',
        FLAGS.replace(",", ";") + "x;y;TRUE;FALSE;FALSE\n;;;;\n" + FLAGS.replace(",", ";") + "y;z;;1,0\nz;x;0;0;1.0\n",
        '{"model_a": "x", "model_b": "y", "winner_model_a": 1, "winner_model_b": 0, "winner_tie": 0}\n'
        '{"model_a": "y", "model_b": "z", "winner_model_a": false, "winner_model_b": true}\n'
        '{"left": "z", "right": "x", "winner": "tie"}\n',
        "id,model_x,model_y,worker,winner,left,right\n0,8,9,1,left,x,y\n1,9,7,1,right,y,z\n2,7,8,2,tie,z,x\n",
    ],
    ids=["a column for each winner", "the same from a spreadsheet", "the same as JSON", "left and right"],
)
def test_the_layouts_of_public_vote_sets_are_read(text):
    assert tally_votes(text, "votes.csv") == {("x", "y", "left"): 1, ("y", "z", "right"): 1, ("z", "x", "tie"): 1}


names = st.text('ab ,;|"\té#', min_size=1, max_size=6).filter(lambda name: name == name.strip())


@given(
    st.lists(
        st.tuples(names, names, st.sampled_from(["left", "right", "tie"])).filter(lambda v: v[0] != v[1]), min_size=1
    ),
    st.sampled_from(SEPARATORS),
)
def test_what_the_csv_module_writes_is_read_back(votes, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, lineterminator="\n").writerows([("model_a", "model_b", "winner"), *votes])

    assert tally_votes(file.getvalue(), "votes.csv") == Counter(votes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "x,y,tie\n\nx,y,maybe\n", "line 4: 'maybe' is not a known winner"),
        ("Title\n" + HEADER + 'x,y,tie,"two\nlines"\nx,y,x\n', "line 5: 'x' is not a known winner"),
        (HEADER + "x, x ,tie\n", "line 2: 'x' is compared with itself"),
        (HEADER + "x,y\n", "line 2: winner is empty"),
        (HEADER + ",y,tie\n", "line 2: model_a is empty"),
        (HEADER + 'x,y,tie,"open\nx,y,tie\n', "line 2: a quoted cell"),
        ("model_a,model_b,winner,Winner\nx,y,a,b\n", "line 1: two columns are named 'winner'"),
        pytest.param(HEADER + "x,y,tie\n" * 1200 + "y,y,tie\n", "line 1202: 'y' is compared", id="far down"),
        ("model_a,model_b,winner,blocks_a\nx,y,a,-4\n", "line 2: '-4' is not a number of blocks"),
        (JSON_VOTE + "\n" + JSON_VOTE[:20], "line 3: this vote is not valid JSON"),
        (JSON_VOTE + '{"model_a": "x"}', "line 2: a vote is an object with"),
        (JSON_VOTE + JSON_VOTE.replace('"x"', '{"name": "x"}'), "line 2: a vote's field holds"),
        pytest.param('{"a":' * 100_000, "line 1: this vote is not valid JSON", id="deep"),
        (FLAGS + "x,y,1,0,0\nx,y,1,1,0\n", "line 3: the winner columns must hold one 1"),
        (FLAGS + "x,y,0,0,0\n", "line 2: the winner columns must hold one 1"),
        (FLAGS + "x,y,1,0.5,0\n", "line 2: the winner columns must hold one 1"),
        ("x,y,tie\n", "no header"),
        ("", "no header"),
        (HEADER, "no votes"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(BadInput, match=f"votes.csv.*{message}"):
        tally_votes(text, "votes.csv")


def test_a_file_with_too_many_models_is_refused():
    with pytest.raises(TooLarge, match="2,000 models"):
        tally_votes(HEADER + "".join(f"x,y{number},tie\n" for number in range(MAX_MODELS)), "votes.csv")


def test_a_blank_voter_is_nobody_else_and_a_blank_column_is_not_known():
    header = "model_a,model_b,winner,Voter ID,address_id,prompt,blocks_a,blocks_b\n"
    text = header + 'x,y,a,ann,,boat,"1,200",7.0\nx,y,a,,,,,\nx,y,a, ann,,boat,3,4\nx,y,a,,,ark,5,6\n'

    log = read_votes(text, "votes.csv", prompt_headings=["prompt"])

    assert (log.voter.tolist(), log.address) == ([0, 1, 0, 2], None)
    assert [log.prompts[number] for number in log.prompt] == ["boat", "", "boat", "ark"]
    assert (log.left_blocks.tolist(), log.right_blocks.tolist()) == ([1200, 0, 3, 5], [7, 0, 4, 6])
    assert read_votes(text, "votes.csv").prompt is None
