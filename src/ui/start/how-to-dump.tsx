import { Copy } from 'lucide-preact';
import { preference } from '../preference';
import { IconButton, Segmented } from '../widgets/buttons';
import { Section } from '../widgets/screen';
import { copyText } from '../widgets/toast';

const RECIPES = {
  JVM: [
    {
      why: 'From a running process, which pauses while it is written. Plain jcmd lists the PIDs.',
      commands: 'jcmd PID GC.heap_dump /tmp/app.hprof',
    },
    {
      why: 'Or start the JVM with these flags, to get one when it runs out of memory.',
      commands: '-XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=/tmp',
    },
  ],
  Kubernetes: [
    {
      why: 'The JVM is usually PID 1 in its container. Before JDK 15, leave out -gz=1 and the .gz.',
      commands:
        'kubectl exec POD -- jcmd 1 GC.heap_dump -gz=1 /tmp/app.hprof.gz\nkubectl cp POD:/tmp/app.hprof.gz app.hprof.gz',
    },
  ],
  Android: [
    {
      why: 'From a debuggable app. The file opens as it is, without hprof-conv; drop mapping.txt with it to restore names.',
      commands: 'adb shell am dumpheap PACKAGE /data/local/tmp/app.hprof\nadb pull /data/local/tmp/app.hprof',
    },
  ],
};
type Platform = keyof typeof RECIPES;

const platform = preference<Platform>('how-to', 'JVM');

export function HowToDump() {
  const choice = (
    <Segmented
      label="Where the program runs"
      options={Object.keys(RECIPES) as Platform[]}
      value={platform.value}
      onChange={(chosen) => (platform.value = chosen)}
    />
  );
  return (
    <Section title="How to take a heap dump" aside={choice}>
      {(RECIPES[platform.value] ?? RECIPES.JVM).map(({ why, commands }) => (
        <div class="recipe">
          <p class="muted">{why}</p>
          <div class="row">
            <pre>{commands}</pre>
            <IconButton
              icon={Copy}
              label={`Copy ${commands.split(' ')[0]}`}
              onClick={() => copyText(commands, 'the command')}
            />
          </div>
        </div>
      ))}
    </Section>
  );
}
