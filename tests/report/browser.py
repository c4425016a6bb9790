"""Look at a page in headless Chromium, with the network cut off."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

_FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    *("--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"),
]
# A frame can be narrower than Chromium's narrowest window.
_PROBE = """<meta charset="utf-8"><pre></pre><script>
function look(page) {{
  document.querySelector("pre").textContent = JSON.stringify({{
    title: page.title,
    text: page.body.innerText,
    width: page.documentElement.scrollWidth,
    injected: page.querySelectorAll("img[src=x]").length,
    shaded: [...page.querySelectorAll("td[style*=background]")].map(cell => cell.innerText),
  }});
}}
</script><iframe width="{width}" onload="look(this.contentDocument)" srcdoc="{page}"></iframe>"""


def chromium(folder, *arguments):
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        (pytest.fail if "KX_REQUIRE_ALL" in os.environ else pytest.skip)("Chromium is absent")
    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
    line = [program, *_FLAGS, *sandbox, f"--user-data-dir={folder / 'profile'}", *arguments]
    return subprocess.run(line, check=True, capture_output=True, text=True, timeout=120).stdout


def look(folder, page, width=1100):
    """The page's own security policy is taken out, so that only escaping can stop a script."""
    page = re.sub(r'<meta http-equiv="Content-Security-Policy"[^>]*>', "", page)
    probe = folder / "probe.html"
    probe.write_text(_PROBE.format(page=html.escape(page), width=width), encoding="utf-8")
    dom = chromium(folder, "--dump-dom", probe.as_uri())
    return json.loads(html.unescape(re.search("<pre>(.*?)</pre>", dom, re.DOTALL)[1]))
