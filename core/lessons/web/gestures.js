// Tells a mouse's drag, a finger's tap and a finger's drag from a swipe, which is left to scroll the page.

const SLOP = 8;

/**
 * @param {SVGElement} element
 * @param {{press: (x: number, y: number, isSwipe: boolean) => void, move: (x: number, y: number) => void, holds: (x: number, y: number) => boolean}} hand
 * `isSwipe` says that a finger set off sideways from here. Where `holds` is true, a finger drags in any direction.
 */
export function followGestures(element, hand) {
  /** @param {{clientX: number, clientY: number}} at @returns {[number, number]} */
  function within({ clientX, clientY }) {
    const { left, top } = element.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  element.addEventListener("touchstart", (event) => hand.holds(...within(event.touches[0])) && event.preventDefault(), { passive: false });
  element.onpointerdown = (down) => {
    if (down.button !== 0) return;
    const start = within(down);
    let isDragging = down.pointerType === "mouse" || hand.holds(...start);
    element.setPointerCapture(down.pointerId);
    if (isDragging) hand.press(...start, false);
    element.onpointermove = (move) => {
      const [across, up] = [Math.abs(move.clientX - down.clientX), Math.abs(move.clientY - down.clientY)];
      if (!isDragging && across > SLOP && across > up) {
        isDragging = true;
        hand.press(...start, true);
      }
      if (isDragging) hand.move(...within(move));
    };
    element.onpointerup = element.onpointercancel = (end) => {
      element.onpointermove = element.onpointerup = element.onpointercancel = null;
      const isTap = end.type === "pointerup" && Math.hypot(end.clientX - down.clientX, end.clientY - down.clientY) <= SLOP;
      if (isTap && !isDragging) hand.press(...start, false);
    };
  };
}
