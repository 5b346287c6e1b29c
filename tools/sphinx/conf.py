"""Sphinx's settings for `make site`."""

project = html_title = html_short_title = "plumbline.cloud"
extensions = ["myst_parser", "sphinx_antsibull_ext"]

html_theme = "sphinx_rtd_theme"
html_show_copyright = html_show_sphinx = html_copy_source = html_use_index = False
html_theme_options = {"navigation_depth": 2}
html_static_path = ["static"]
html_css_files = ["tables.css"]
pygments_style = "ansible"
highlight_language = "YAML+Jinja"
default_role = "any"

myst_heading_anchors = 3  # so that links to headings work as they do on a git host

nitpicky = True
# The reference also points into Ansible's own manual. Resolving those labels would take a network, so they stay text.
nitpick_ignore_regex = [
    ("std:ref", r"(?!ansible_collections\.plumbline\.).*"),
    ("std:term", ".*"),
    ("std:envvar", "ANSIBLE_.*"),
]
