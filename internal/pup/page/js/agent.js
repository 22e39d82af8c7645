// What pup may ask of a frame.

const methods = {
  aim, aimAndExpect, animationsEnded, beginPress, beginTyping, checkbox, choose, disarm, expectPointer, fileInput, locate, nextChange, nextFrame,
  outOfFrame, pick, readBack, requireFocus, reveal, scrollPosition, secretsInPage, selectionSettled, showRefs, showsText, viewportMiddle, watchInput,
  clearPasswords, enterLogin, loginButton, loginForm,
  snapshot: (/** @type {Parameters<typeof snapshot>[0]} */ request) => ({ lines: snapshot(request), secrets: secretsInPage() }),
  markdown: (/** @type {Parameters<typeof markdown>[0]} */ request) => ({ lines: markdown(request), secrets: secretsInPage() }),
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
    try {
      return JSON.stringify({ value: await Reflect.apply(methods[method], undefined, args), closedRoots: countClosedRoots() });
    } catch (thrown) {
      if (thrown instanceof Refusal) return JSON.stringify({ refusal: thrown });
      throw thrown;
    }
  },
};
