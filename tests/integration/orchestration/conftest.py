import pytest
import yaml


@pytest.fixture
def save(tmp_path):
    """Writes a template with these sections, or with `plain` any other file, and returns its path."""

    def write(name, plain=None, **sections):
        file = tmp_path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        document = {"heat_template_version": "2018-08-31", **sections} if plain is None else plain
        file.write_text(document if isinstance(document, str) else yaml.safe_dump(document))
        return str(file)

    return write
