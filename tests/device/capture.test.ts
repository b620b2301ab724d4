import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { overUsb, throughServer } from '../support/android/devices';
import { Phone } from '../support/android/phone';

const never = () => new Promise(() => {});

describe.each([
  ['over USB', overUsb],
  ['through the adb server', throughServer],
])('%s', (_, connect) => {
  async function start(options: Partial<Phone> = {}) {
    const phone = new Phone(options);
    const reach = await connect(phone);
    const stop = new AbortController();
    const task = { signal: stop.signal };
    onTestFinished(() => expect(phone.violations).toEqual([]));
    return {
      ...reach,
      phone,
      stop,
      survey: () => reach.devices.survey(phone.serial, task),
      dump: (process: string | number = 'com.example.shop', more = {}) =>
        reach.devices.dumpHeap(phone.serial, process, { ...task, ...more }),
      async expectNothingLeft() {
        await expect.poll(reach.isReleased).toBe(true);
        expect([...phone.files.keys(), ...readdirSync(reach.folder)]).toEqual([]);
      },
    };
  }

  test.each([
    [21, ''],
    [25, ''],
    [26, ''],
    [27, '-g '],
    [34, '-g '],
    [35, '-g -b png '],
    [36, '-g -b png '],
  ])('API %i dumps with "%s", and the file arrives as it was written', async (apiLevel, flags) => {
    const { phone, dump, isReleased } = await start({ apiLevel });
    const progress = [];
    const { picked, warnings } = await dump('com.example.shop', { onProgress: (one) => progress.push(one) });
    expect(phone.commands.find((one) => one.startsWith('am'))).toContain(`am dumpheap ${flags}4321 /data/`);
    expect(readFileSync(picked.file).equals(phone.heap)).toBe(true);
    expect(basename(picked.file)).toMatch(/^com\.example\.shop-4321-[0-9a-f]{8}\.hprof$/);
    expect(warnings.join()).toMatch(flags ? /^$/ : /cannot collect garbage/);
    expect(progress.at(-1)).toEqual({
      phase: 'pulling',
      bytes: phone.heap.length,
      totalBytes: phone.heap.length,
    });
    expect(phone.files.size).toBe(0);
    await expect.poll(isReleased).toBe(true);
  });

  test.each([23, 35])(
    'API %i lists the apps, system ones last, and which can be dumped',
    async (apiLevel) => {
      const { phone, survey } = await start({ apiLevel });
      phone.processes.push({ pid: 4500, name: 'a.name.of.its.own', debuggable: true });
      const { build, processes } = await survey();
      expect(build).toMatchObject({ apiLevel, model: 'Pixel Fake', debuggable: false });
      expect(processes.map(({ name, pid, dumpable, system }) => [name, pid, dumpable, system])).toEqual([
        ['a.name.of.its.own', 4500, true, false],
        ['com.example.bank', 5000, false, false],
        ['com.example.shop', 4321, true, false],
        ['com.example.shop:sync', 4400, true, false],
        ['com.android.systemui', 900, false, true],
      ]);
    },
  );

  test('on a userdebug build every app can be dumped', async () => {
    const { survey, dump } = await start({ userdebug: true });
    expect((await survey()).processes.map(({ dumpable }) => dumpable)).toEqual([true, true, true, true]);
    expect((await dump('com.android.systemui')).fileName).toContain('systemui-900');
  });

  test.each([25, 35])('API %i: a process that is not debuggable', async (apiLevel) => {
    const { dump, expectNothingLeft } = await start({ apiLevel });
    await expect(dump('com.example.bank')).rejects.toThrow(/bank is not debuggable.*debug build/);
    await expectNothingLeft();
  });

  test.each([
    'Error: Unable to open file: x',
    'HEAP DUMP FAILED on process 4321',
    'java.lang.IllegalStateException: no',
  ])('"%s" is a failure, and is quoted', async (line) => {
    const { dump, expectNothingLeft } = await start({ amFailure: `File: x\n${line}\n` });
    await expect(dump()).rejects.toThrow(`It said: ${line}`);
    await expectNothingLeft();
  });

  test('a process name reaches no shell, and no path', async () => {
    const name = '../x; touch planted $(id) `id` \'a\' "b"';
    const { phone, dump, folder } = await start();
    phone.processes.push({ pid: 7000, name, debuggable: true });
    const { fileName } = await dump(name);
    await expect(dump('4321; touch planted')).rejects.toThrow('No app process');
    expect(phone.commands.join()).not.toMatch(/planted|shop/);
    expect(fileName).toMatch(/^\w[\w.]+-7000-\w+\.hprof$/);
    expect(readdirSync(folder)).toEqual([fileName]);
  });

  test('two processes of one name are told apart by pid', async () => {
    const { phone, dump } = await start();
    phone.processes.push({ pid: 8000, name: 'com.example.shop', debuggable: true });
    await expect(dump()).rejects.toThrow('4321, 8000');
    expect((await dump(8000)).fileName).toContain('-8000-');
  });

  test('a dump that pauses half way is not taken for a whole one', async () => {
    const { phone, dump } = await start({ apiLevel: 27 });
    phone.whileDumping = () => new Promise((goOn) => (phone.whilePulling = () => goOn(true)));
    const { picked } = await dump();
    expect(readFileSync(picked.file).equals(phone.heap)).toBe(true);
    expect(phone.pulls).toBe(2);
  });

  test('progress never passes its total, though the file grew after it was measured', async () => {
    const { phone, dump } = await start({ apiLevel: 26 });
    let resume;
    phone.whileDumping = () => new Promise((goOn) => (resume = goOn));
    const progress = [];
    const onProgress = (one) => one.phase === 'pulling' && (progress.push(one), resume(true));
    await dump('com.example.shop', { onProgress });
    expect(phone.pulls).toBe(1);
    expect(progress[0].totalBytes).toBe(phone.heap.length >> 1);
    expect(progress.at(-1)).toMatchObject({ bytes: phone.heap.length, totalBytes: phone.heap.length });
  });

  test.each([27, 35])('API %i: a process that dies while it dumps', async (apiLevel) => {
    const { phone, dump, expectNothingLeft } = await start({ apiLevel });
    phone.whileDumping = () => (phone.kill(4321), false);
    await expect(dump()).rejects.toThrow('ended before its dump was whole');
    await expectNothingLeft();
  });

  test('a dump that never finishes', async () => {
    const { dump, expectNothingLeft } = await start({ whileDumping: never });
    await expect(dump()).rejects.toThrow(/did not finish.*to the front/);
    await expectNothingLeft();
  });

  test.each(['whileDumping', 'whilePulling'])('a cable pulled %s', async (moment) => {
    const { phone, dump, unplug, plugIn, expectNothingLeft } = await start();
    phone[moment] = () => void unplug();
    await expect(dump()).rejects.toThrow(/connection to the device was lost.*plug it in again/);
    await expectNothingLeft();
    phone[moment] = () => undefined;
    plugIn();
    expect(readFileSync((await dump()).picked.file).equals(phone.heap)).toBe(true);
  });

  test.each(['whileDumping', 'whilePulling'])('cancelled %s', async (moment) => {
    // So that only the computer's own `rm` can remove the file.
    const { phone, dump, stop, expectNothingLeft } = await start({ survivesHangUp: false });
    phone[moment] = () => void stop.abort();
    await expect(dump()).rejects.toMatchObject({ name: 'AbortError' });
    await expectNothingLeft();
  });

  test('a transfer that the device fails', async () => {
    const { dump, expectNothingLeft } = await start({ whilePulling: () => 'read failed: I/O error' });
    await expect(dump()).rejects.toThrow('read failed: I/O error');
    await expectNothingLeft();
  });

  test('a dump that cannot be stored', async () => {
    const { phone, dump, folder } = await start();
    rmSync(folder, { recursive: true });
    writeFileSync(folder, '');
    await expect(dump()).rejects.toThrow('could not be stored');
    expect(phone.files.size).toBe(0);
  });

  test('the next connection removes what a restart left, and nobody else’s file', async () => {
    const { phone, dump, survey, unplug, plugIn, isReleased } = await start({ survivesHangUp: false });
    phone.whilePulling = () => void unplug();
    await expect(dump()).rejects.toThrow('lost');
    await expect.poll(isReleased).toBe(true);
    expect(phone.files.size).toBe(1);
    const others = [`holdfast-${Date.now()}-0123abcd.hprof`, 'mine.hprof'];
    for (const name of [...others, 'holdfast-1700000000000-0123abcd.hprof'])
      phone.files.set(join('/data/local/tmp', name), phone.heap);
    plugIn();
    await survey();
    expect([...phone.files.keys()].map((path) => basename(path))).toEqual(others);
  });

  test('two dumps at once share the device', async () => {
    const { phone, dump } = await start();
    const both = await Promise.all([dump(4321), dump(4400)]);
    expect(both.map(({ picked }) => readFileSync(picked.file).equals(phone.heap))).toEqual([true, true]);
  });
});
