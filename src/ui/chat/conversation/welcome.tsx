import { Anchor, ChartBarDecreasing, Quote, SearchCheck, Sparkles } from 'lucide-preact';
import { useThread } from '../thread';

const QUICK_PROMPTS = [
  { icon: Anchor, title: 'Retention', question: 'What is holding the most memory, and why?' },
  {
    icon: ChartBarDecreasing,
    title: 'Largest classes',
    question: 'Show me the top 10 classes by retained heap as a bar chart',
  },
  {
    icon: SearchCheck,
    title: 'Leak suspects',
    question: 'Find the leak suspects and show what keeps them alive',
  },
  { icon: Quote, title: 'String values', question: 'Which string values waste the most memory?' },
];

export function Welcome() {
  const { ask } = useThread();
  return (
    <div class="chat-welcome">
      <span class="chat-emblem">
        <Sparkles />
      </span>
      <h2>Ask in plain words</h2>
      <p class="muted">
        Charts are drawn from the dump’s own figures, and every size and address in an answer links to the
        call that proves it.
      </p>
      <div class="quick-prompts">
        {QUICK_PROMPTS.map(({ icon: Icon, title, question }) => (
          <button key={title} type="button" onClick={() => ask(question)}>
            <Icon />
            <strong>{title}</strong>
            <span class="muted">{question}</span>
          </button>
        ))}
      </div>
    </div>
  );
}
