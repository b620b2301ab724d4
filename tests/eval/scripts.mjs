/**
 * Stands in for a model. It finds its objects as one would, through the tools, and only its judgement is scripted:
 * verdicts by class, or the class of an object to show. `call` resolves to an answer, or to nothing if refused.
 */
export async function play(call, script) {
  if (typeof script === 'string') {
    const { objects } = await call('find_objects', { className: script, exactMatch: true });
    return call('show', { place: objects[0].address });
  }
  const object = (await call('list_leaks')).leaks[0].objects[0].address;
  const { steps } = await call('chain_from_gc_root', { object });
  for (const [className, verdict] of Object.entries(script)) {
    const { address } = steps.find((step) => step.className === className);
    await call('set_verdict', { object: address, verdict });
  }
  return call('conclude', { object, rootCause: 'As scripted.' });
}
