// Programs are edited at random and continued, several times over, on the real engine.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { ContinuePlan } from '#shared/contract/continuing';
import type { Run } from '#shared/contract/runs';
import { GRANTS, holdsOf } from '#test/continuing';
import { hostWithModel } from '#test/mock-provider-fixture';
import { anyEdit, anyOutline, callsIn, edited, FORMATS, type Outline } from '#test/random-programs';
import { logOf, programPath, runOf, settle } from '#test/runs';

/** `of` picks the run to continue, and `allows` is what the person says to a held effect. */
const anyRound = fc.record({
  edits: fc.array(anyEdit, { minLength: 1, maxLength: 3 }),
  failsAt: fc.option(fc.nat(), { freq: 2 }),
  of: fc.nat(),
  allows: fc.boolean(),
});

const countOf = (list: string[], wanted: string) => list.filter((each) => each === wanted).length;

/** A line or a prompt is `NAME.WORDING`. A message that is reworded is still the same message. */
const nameOf = (text: string) => text.split('.')[0];

function expectAgreement(plan: ContinuePlan, run: Run, sent: string[]) {
  const { count } = run.reused;
  expect(count).toBeGreaterThanOrEqual(plan.reused.length);
  expect(count).toBeLessThanOrEqual(plan.reused.length + plan.reusableLater);
  if (plan.ending) expect([run.status, sent]).toEqual([plan.ending.status, []]);
  const [next, ...others] = plan.next;
  if (!next?.isEffect || others.length > 0) return;
  if (next.held) expect([holdsOf(run), sent]).toEqual([[next.held.reason], []]);
  else expect(`${sent[0]}\n`).toBe(next.input.content);
}

test.each([
  ['typescript', 3],
  ['colossus', 6],
  ['process', 4],
  ['script', 1],
])('edits to a %s program never repeat an effect or a request unasked', async (format, numRuns) => {
  const { host, mock } = await hostWithModel(() => `reply ${mock.requests.length}`);
  const filesOf = FORMATS[format];

  async function play(first: Outline, rounds) {
    const askedBefore = mock.requests.length;
    const runs = [await runOf(host, filesOf(first, first.length), GRANTS)];
    const versions = [first];
    const allowed: string[] = [];
    let wasCutShort = false;
    for (const { edits, failsAt, of, allows } of rounds) {
      const outline = edits.reduce(edited, versions.at(-1));
      versions.push(outline);
      const { id } = runs[of % runs.length];
      const path = programPath(filesOf(outline, failsAt === null ? undefined : failsAt % (outline.length + 1)));
      const request = { id, program: { path }, ...GRANTS };
      const before = logOf(runs[0]).length;
      const plan = await host.continuing.plan(request);
      let run = await settle(host, host.continuing.start(request));
      expectAgreement(plan, run, logOf(run).slice(before));

      while (run.status === 'waiting') {
        const [{ runId, key, held, preview }] = run.waits;
        expect(held).toBeDefined();
        if (allows) allowed.push(/^\+(\w+)\.\d+$/m.exec(preview.text)[1]);
        else wasCutShort = true;
        await host.runs.consent({ id: runId, key, decision: allows ? 'once' : 'deny' });
        run = await host.runs.settled(run.id);
      }
      runs.push(run);

      const most = (kind: string, count: (texts: string[]) => number) =>
        Math.max(...versions.map((version) => count(callsIn(version, kind))));
      const lines = logOf(run);
      for (const name of lines.map(nameOf)) {
        const wanted = most('effect', (texts) => countOf(texts.map(nameOf), name));
        expect(countOf(lines.map(nameOf), name), name).toBeLessThanOrEqual(wanted + countOf(allowed, name));
      }
      // A refusal ends the run, and with it any request that is under way.
      const requests = mock.requests.slice(askedBefore).map(({ raw }) => raw);
      for (const raw of wasCutShort ? [] : requests) {
        const [, prompt] = /Prompt (\w+\.\d+)/.exec(raw);
        expect(countOf(requests, raw), prompt).toBeLessThanOrEqual(most('prompt', (texts) => countOf(texts, prompt)));
      }
      if (failsAt !== null || !allows) continue;
      expect(run.error).toBeUndefined();
      expect(lines).toEqual(expect.arrayContaining(callsIn(outline, 'effect')));
    }
  }

  const rounds = fc.array(anyRound, { minLength: 3, maxLength: 4 });
  await fc.assert(fc.asyncProperty(anyOutline, rounds, play), {
    seed: 20,
    numRuns,
    endOnFailure: true,
  });
});
