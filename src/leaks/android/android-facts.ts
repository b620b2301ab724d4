import type { Heap } from '../../heap/heap';
import type { Task } from '../../index/task';
import { activityThreadOf } from '../inspectors/android-tests';
import { nativeSizesOf } from './native-sizes';

type Fact = string | number | boolean | null | undefined;

/** Which source to read. A dump has no `BuildConfig`, so the app's version name is not among these. */
export interface AndroidFacts {
  app: Record<'package' | 'process' | 'versionCode' | 'targetSdk' | 'minSdk', Fact>;
  system: Record<'release' | 'api' | 'securityPatch' | 'manufacturer' | 'model' | 'build', Fact>;
  leakCanary: Fact;
  /** Registered for reachable objects, from Android 7. */
  nativeBytes: number;
}

/** Undefined for a JVM's dump, and without the file. */
export async function androidFacts(heap: Heap, _: object, task: Task): Promise<AndroidFacts | undefined> {
  const { reader, values, classes } = heap;
  if (!heap.index.summary.android || !heap.file) return undefined;
  const info = reader.follow(activityThreadOf(heap), 'mBoundApplication.appInfo');
  const ofApp = (name: string): Fact => {
    const field = info === undefined ? undefined : reader.fieldOf(info, name);
    return (
      field &&
      (field.type === 'object' ? values.labelOf(reader.reference(info, name)) : values.field(info!, field))
    );
  };
  const ofClass = (className: string, name: string): Fact => {
    const field = classes.named(className)[0]?.statics.find((each) => each.name === name);
    return (
      field &&
      (field.type === 'object' ? values.labelOf(reader.objectAt(field.value)) : values.staticField(field))
    );
  };
  const [build, version] = ['android.os.Build', 'android.os.Build$VERSION'];
  return {
    app: {
      package: ofApp('packageName'),
      process: ofApp('processName'),
      versionCode: ofApp('longVersionCode') ?? ofApp('versionCode'),
      targetSdk: ofApp('targetSdkVersion'),
      minSdk: ofApp('minSdkVersion'),
    },
    system: {
      release: ofClass(version, 'RELEASE'),
      api: ofClass(version, 'SDK_INT'),
      securityPatch: ofClass(version, 'SECURITY_PATCH'),
      manufacturer: ofClass(build, 'MANUFACTURER'),
      model: ofClass(build, 'MODEL'),
      build: ofClass(build, 'FINGERPRINT') ?? ofClass(build, 'ID'),
    },
    leakCanary: ofClass('leakcanary.internal.InternalLeakCanary', 'version'),
    nativeBytes: (await nativeSizesOf(heap, task)).total,
  };
}
