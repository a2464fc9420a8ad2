"""Finds what a page pushes off a narrow screen, or cuts off."""

NARROWEST = 320
LONGEST_NAME = "W" * 64
"""As wide as a bot's name can be, with no place to break it."""

_FIND = """() => [...document.querySelectorAll("body, body *:not(svg *, option)")].filter((part) => {
  const isClipped = getComputedStyle(part.closest("thead") ?? part).clipPath !== "none";
  if (isClipped || part.closest(".unseen") || !part.checkVisibility()) return false; // for screen readers
  const box = part.getBoundingClientRect();
  const isOffScreen = box.left < -1 || box.right > innerWidth + 1;
  const holdsText = part.matches("body, .scroll, table, td, th, li, p, pre, button, .story, .said");
  const mustNotScroll = getComputedStyle(part).overflowY === "hidden" || part.matches(".story, .caption");
  return isOffScreen
    || (holdsText && part.scrollWidth > part.clientWidth + 1)
    || (mustNotScroll && box.height > 0 && part.scrollHeight > part.clientHeight + 1)
    || (part.matches("th, td:not(:empty)") && !box.width);
}).map((part) => part.outerHTML.slice(0, 120))"""


def out_of_sight(page, width=NARROWEST):
    """Returns the start of each such element, with the window at that width."""
    page.set_viewport_size({"width": width, "height": 640})
    return page.evaluate(_FIND)
