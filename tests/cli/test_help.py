import pytest


@pytest.mark.parametrize("command", [(), ("add",), ("edit",), ("edit", "merge")])
def test_help_does_not_show_a_flag_as_taking_a_value(ctg, command):
    result = ctg(*command, "--help")
    assert result.status == 0
    assert "Show this message" in result.out and "<bool>" not in result.out


def test_a_paragraph_is_wrapped_for_the_terminal_alone(ctg):
    assert "plain or gzipped" in ctg("add", "--help").out
