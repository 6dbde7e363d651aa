import pytest

from cubemark.platform import Platform


@pytest.fixture
def back_ends(request):
    """The variables of the real back ends named in the parameter. With none, the embedded ones are used."""
    environ = {}
    for name in getattr(request, "param", ()):
        environ |= request.getfixturevalue(name).fresh()
    return environ


@pytest.fixture
def platform(home, back_ends):
    with Platform({"CUBEMARK_HOME": str(home), **back_ends}) as opened:
        yield opened
