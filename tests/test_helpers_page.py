"""docs/helpers.md is current, and has what the templates use."""

import re
import runpy

from support import ROOT

SCRIPT = runpy.run_path(str(ROOT / "scripts/helpers_page.py"))
PAGE = (ROOT / "docs/helpers.md").read_text()


def test_the_page_is_current():
    assert SCRIPT["page"]() == PAGE, "run: python scripts/helpers_page.py"


def test_a_declaration_keeps_its_comment_and_loses_its_body_and_private_members():
    code = """namespace kernels {
// Counts.
template <typename T>
class Counter {
 public:
  __aicore__ inline explicit Counter(T first) : count_{first} {}
  // So far.
  __aicore__ inline T Count([[maybe_unused]] int
                            unit = 1) const {
    return count_ + sizeof("})");  // {
  }

 private:
  T count_;
};
}  // namespace kernels"""
    assert list(SCRIPT["declarations"](code)) == [
        "// Counts.\ntemplate <typename T>\nclass Counter {\n public:\n  explicit Counter(T first);\n"
        "  // So far.\n  T Count(int unit = 1) const;\n};"
    ]


def test_it_has_each_header_and_helper_that_a_template_uses():
    def code_in(files):
        return re.sub(r"//.*", "", "\n".join(file.read_text() for file in files))

    templates = (ROOT / "ms_custom_ops/_language/templates").glob("**/*")
    used = code_in(file for file in templates if {".h", ".cpp"} & set(file.suffixes))
    headers = code_in(file for folder in ("KERNELS", "HOSTS") for file in SCRIPT[folder].glob("*.h"))
    declared = set(re.findall(r"^(?:struct |class |#define |(?:__aicore__ )?inline \S+ )([A-Z]\w+)", headers, re.M))
    wanted = declared & set(re.findall(r"\w+", used))
    assert len(wanted) > 30 and wanted - set(re.findall(r"\w+", PAGE)) == set()
    assert {name for name in re.findall(r'"common/(.*)"', used) if f"### {name}" not in PAGE} == set()
