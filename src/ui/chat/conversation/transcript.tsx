import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Reply } from '../../../chat/run/reply';
import type { Chat } from '../chat';
import { useThread } from '../thread';
import { Exchange } from './exchange';
import './conversation.css';

/** Within this many pixels of the end, the person is following along and not reading back. */
const NEAR_THE_END = 48;

export function Transcript({ chat, selected }: { chat: Chat; selected: Reply | undefined }) {
  const { replies } = useThread();
  const scroller = useRef<HTMLDivElement>(null);
  const isFollowing = useRef(selected === replies.at(-1));
  const count = useRef(replies.length);

  useLayoutEffect(() => {
    if (!isFollowing.current)
      scroller.current!.querySelector('.selected')?.scrollIntoView({ block: 'nearest' });
  }, []);
  useLayoutEffect(() => {
    if (replies.length > count.current) isFollowing.current = true;
    count.current = replies.length;
    if (isFollowing.current) scroller.current!.scrollTop = scroller.current!.scrollHeight;
  }, [replies.at(-1)]);
  function onScroll() {
    const { scrollHeight, scrollTop, clientHeight } = scroller.current!;
    isFollowing.current = scrollHeight - scrollTop - clientHeight < NEAR_THE_END;
  }
  const running = chat.running.value;
  return (
    <div
      ref={scroller}
      class="transcript"
      role="log"
      aria-label="Questions and replies"
      aria-busy={running !== undefined}
      tabIndex={0}
      onScroll={onScroll}
    >
      {replies.map((reply) => (
        <Exchange
          key={reply.id}
          reply={reply}
          isSelected={reply === selected}
          isRunning={reply === running?.reply}
          canGoOn={!running && reply === replies.at(-1)}
        />
      ))}
    </div>
  );
}
