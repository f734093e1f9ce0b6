"""Working a machine's switches in the page, and reading its lamps."""


def flip(visitor, *names):
    for name in names:
        visitor.page.get_by_role("switch", name=name, exact=True).click()


def set_switches(visitor, name, digits):
    field = visitor.page.get_by_label(f"{name} in hex")
    field.fill(digits), field.press("Enter"), field.blur()


def panel(visitor):
    """Each port's value, by its lamps or the positions of its switches; or else by its digits."""
    read = """ports => ports.map((port) => {
      const bits = [...port.querySelectorAll("i, button")].map((bit) => +bit.matches(".on"));
      const digits = port.querySelector("output, input")?.value;
      return [port.firstChild.textContent, bits.length ? `0b${bits.join("")}` : `0x${digits}`];
    })"""
    return {name: int(text, 0) for name, text in visitor.page.eval_on_selector_all(".port", read)}


def until_panel(visitor, **values):
    visitor.until(lambda: values.items() <= panel(visitor).items())


def enter_program(visitor, program):
    """On an ELF, from Run mode back to Run mode."""
    flip(visitor, "run", "load")
    for byte in program:
        set_switches(visitor, "switches", f"{byte:x}")
        flip(visitor, "enter", "enter")
        until_panel(visitor, display=byte)
    flip(visitor, "load", "run")
