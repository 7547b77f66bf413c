// Runs in the page, so that the time of talking to the browser is not counted.

const nextInput = () =>
  new Promise((resolve) => {
    for (const type of ['keydown', 'click']) addEventListener(type, resolve, { capture: true, once: true });
  });

async function timeToPaint(selector) {
  const { timeStamp } = await nextInput();
  do await new Promise(requestAnimationFrame);
  while (!document.querySelector(selector));
  // A task that is posted during a frame runs once that frame is painted.
  await scheduler.postTask(() => {}, { priority: 'user-blocking' });
  return performance.now() - timeStamp;
}

globalThis.armStopwatch = (selector) => {
  globalThis.stopwatch = timeToPaint(selector);
};
