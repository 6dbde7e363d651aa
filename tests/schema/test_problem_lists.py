from cubemark_schema.text.problem_lists import MOST_LISTED, problem_list, short_list


def test_a_rare_problem_is_not_buried_under_a_common_one():
    problems = [*((f"line {n}", "Common.") for n in range(1, 501)), ("line 501", "Rare."), ("", "Whole.")]

    assert problem_list("a.jsonl", problems, 502).split("\n  ") == [
        "a.jsonl has 502 problems:",
        "line 1 (and 499 like it): Common.",
        "line 501: Rare.",
        "Whole.",
    ]


def test_a_long_list_ends_with_a_count_of_the_rest():
    messages = [f"Fault {n}." for n in range(MOST_LISTED + 5)]

    assert short_list("Faults:", messages).split("\n  ")[1:] == [*messages[:MOST_LISTED], "and 5 more"]
    assert short_list("Faults:", messages[:MOST_LISTED]).endswith(messages[MOST_LISTED - 1])
    assert problem_list("a", [("", each) for each in messages], 100).endswith(f"and {100 - MOST_LISTED} more")
