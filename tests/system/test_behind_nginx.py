"""The manual's own nginx configuration and settings, with TLS and a path prefix, used from a browser."""

import os
import re
import subprocess
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.chromium import launch
from tests.support.instance import Instance, free_port, wait_until
from tests.support.needs import CHECKOUT, program
from tests.support.people import PASSWORD

MANUAL = (CHECKOUT / "docs" / "hosting.md").read_text()
PATIENCE = 90_000


@contextmanager
def nginx(folder, port, site_port):
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", folder / "lab.key"]
    certificate = ["-x509", "-subj", "/CN=localhost", "-out", folder / "lab.pem"]
    subprocess.run([program("openssl"), "req", *key, *certificate], check=True, capture_output=True)
    server = re.search(r"```nginx\n(.*?)```", MANUAL, re.DOTALL)[1]
    ours = {
        "listen 443": f"listen 127.0.0.1:{port}",
        ":8000": f":{site_port}",
        "/etc/ssl": folder,
        "/var/log/nginx": folder,
    }
    for theirs, replacement in ours.items():
        server = server.replace(theirs, str(replacement))
    scratch = "".join(f"{it}_temp_path {folder}/{it};" for it in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    user = "user root;" if os.geteuid() == 0 else ""
    (folder / "nginx.conf").write_text(
        f"{user} daemon off; pid {folder}/nginx.pid; events {{}} http {{ access_log off; {scratch} {server} }}"
    )
    command = [program("nginx", also_in=["/usr/sbin"]), "-e", "stderr", "-c", folder / "nginx.conf"]
    with subprocess.Popen(command) as process:
        try:
            wait_until((folder / "nginx.pid").exists, "nginx listens")
            yield
        finally:
            process.terminate()


def test_the_site_works_behind_tls_under_a_prefix_and_logs_no_secret(tmp_path):
    port = free_port()
    url = f"https://localhost:{port}/corazon"
    settings = {"CORAZON_URL": url, "CORAZON_PROXIES": "127.0.0.1", "CORAZON_ACCESS_LOG": "on"}
    with Instance(tmp_path, **settings) as site, nginx(tmp_path, port, site.port), sync_playwright() as playwright:
        options = {"env": site.environment, "text": True, "check": True}
        subprocess.run([*site.command, "manage", "check", "--deploy", "--fail-level", "WARNING"], **options)
        subprocess.run([*site.command, "admin", "boss"], input=f"{PASSWORD}\n", **options)
        site.start("serve")
        context, faults = launch(playwright).new_context(ignore_https_errors=True), []
        context.set_default_timeout(PATIENCE)
        context.on("request", lambda it: it.url.startswith((url, "blob:")) or faults.append(it.url))
        context.on("response", lambda it: it.status < 400 or faults.append(it.url))
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))

        page.goto(url)
        page.get_by_role("radio", name="Human liver and kidney").check()
        page.get_by_role("button", name="Submit").click()
        expect(page.locator("[data-figure=heatmap] canvas").first).to_be_visible(timeout=PATIENCE)
        job_id = page.locator("#job-id").inner_text()
        page.get_by_role("link", name="Log in to keep it").click()
        page.get_by_label("Username").fill("boss")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Log in").click()
        page.get_by_role("button", name="Add to my account").click()
        page.get_by_role("button", name="Rename").click()
        page.get_by_label("New name").fill("Behind the proxy")
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="Behind the proxy")).to_be_visible(timeout=PATIENCE)
        page.get_by_role("button", name="Share by link").click()
        link = page.locator("#link").inner_text()
        assert {(it["secure"], it["path"]) for it in context.cookies()} == {(True, "/corazon")}

        page.goto(f"{url}/admin/users")
        page.get_by_label("Username").fill("student")
        page.get_by_role("button", name="Add user").click()
        password_link = page.locator("#link").inner_text()
        context.clear_cookies()
        page.goto(password_link)
        expect(page.get_by_role("button", name="Set password")).to_be_visible()
        page.goto(link)
        with page.expect_download() as download:
            page.get_by_role("link", name="Normalized table").click()
        assert download.value.path().read_text().count("\n") == 5089
        page.get_by_role("link", name="API", exact=True).click()
        expect(page.get_by_text("Submit a job").first).to_be_visible(timeout=PATIENCE)
        assert faults == []

        assert "GET /results/<str:job_id> 200" in site.log
        secrets = [job_id, PASSWORD, *(address.rpartition("/")[2] for address in (link, password_link))]
        assert [secret for secret in secrets if secret in site.log] == []
