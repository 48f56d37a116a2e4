import pytest

pytest.register_assert_rewrite("arrays", "command")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def without_the_users_cache(monkeypatch):
    monkeypatch.setenv("SKIPFFT_CACHE_MIB", "0")
