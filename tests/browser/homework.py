"""Do homework in the browser, as a student does."""

import io

from PIL import Image


def open_file(page, site, path):
    page.goto(f"{site.url}homework.html")
    page.get_by_label("Open a file").set_input_files(path)


def choose_before_the_script_arrives(page, address, path):
    held = []
    page.route("**/page-*.js", lambda route: held.append(route))
    with page.expect_request("**/page-*.js"):
        page.goto(address)
    page.locator("[type=file]").set_input_files(path)
    (script,) = held
    script.continue_()


def sign_in(page, who):
    page.get_by_label("Your student number").fill(who)
    page.get_by_role("button", name="Open my copy").click()


def add_photograph(exercise, size=(3000, 1500), colour="navy"):
    Image.new("RGB", size, colour).save(data := io.BytesIO(), "PNG")
    file = {"name": "proof.png", "mimeType": "image/png", "buffer": data.getvalue()}
    exercise.locator("[type=file]").set_input_files(file)


def download(page, folder):
    """Press the button, and return the path of the notebook."""
    with page.expect_download() as started:
        page.get_by_role("button", name="Download my answers").click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path
