// What pup may ask of a frame.

const methods = {
  locate, nextChange, nextFrame, rehearse, secretsInPage, showRefs, showsText, disarm, watchInput,
  aim, aimAndExpect, expectPointer, outOfFrame, reveal, scrollResult, viewportMiddle, watchScroll,
  acceptsDrop, animationsEnded, atEdge, endDrop, gripOf, watchDrop,
  beginPress, beginTyping, pasteInEditor, pick, readBack, readEditor, requireFocus, selectionSettled,
  checkbox, choose, confirmChoice, fileInput, isAmongChosen, seekOption,
  clearPasswords, enterLogin, loginButton, loginForm,
  snapshot: (/** @type {Parameters<typeof snapshot>[0]} */ request) => ({ lines: snapshot(request), secrets: secretsInPage() }),
  markdown: (/** @type {Parameters<typeof markdown>[0]} */ request) => ({ lines: markdown(request), secrets: secretsInPage() }),
  fieldOf: (/** @type {{id: number}} */ { id }) => numberOf(fieldFor(elementOf(id))),
  ownOrigin: () => (origin === "null" ? location.protocol : origin),
  isShown: (/** @type {{id: number}} */ { id }) => isShown(elementOf(id)),
  learnClosedRoots: (/** @type {unknown} */ _, /** @type {ShadowRoot[]} */ ...roots) => roots.forEach(learnClosedRoot),
  learnListeners: (/** @type {unknown} */ _, /** @type {Node[]} */ ...nodes) => nodes.forEach((node) => listening.add(node)),
  numberOf: (/** @type {unknown} */ _, /** @type {Element} */ element) => numberOf(element),
};

const agent = {
  elementOf,

  /**
   * Runs a method. The answer is one string, which crosses to pup much faster than an object.
   * @param {keyof typeof methods} method @param {unknown[]} args @returns {Promise<string>}
   */
  async call(method, ...args) {
    labelIndex = undefined;
    subject = "";
    try {
      const value = await Reflect.apply(methods[method], undefined, args);
      const allInBody = window.firstBody === document.body && rootElement().childElementCount <= 2;
      return JSON.stringify({ value, subject, allInBody, closedRoots: countClosedRoots() });
    } catch (thrown) {
      if (thrown instanceof Refusal) return JSON.stringify({ refusal: thrown });
      throw thrown;
    }
  },
};
