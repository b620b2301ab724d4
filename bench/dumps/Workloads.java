import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.time.LocalDate;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import javax.tools.ToolProvider;

/**
 * Fills this JVM's heap and dumps it: {@code java Workloads.java SHAPE MILLIONS SEED OUT.hprof[.gz]}.
 * MILLIONS counts objects, except for "buffers", where it counts hundreds of megabytes.
 */
public class Workloads {
  static Object held;
  static SplittableRandom random;

  public static void main(String[] args) throws Exception {
    int objects = (int) (Double.parseDouble(args[1]) * 1e6);
    random = new SplittableRandom(Long.parseLong(args[2]));
    held = switch (args[0]) {
      case "service" -> new Helpdesk(objects);
      case "compiler" -> symbolTables(objects);
      case "tangle" -> randomGraph(objects);
      case "chains" -> lists(objects);
      case "buffers" -> pages(100L * objects);
      default -> throw new IllegalArgumentException(args[0]);
    };
    if (args[3].endsWith(".gz")) {
      String jcmd = System.getProperty("java.home") + "/bin/jcmd";
      new ProcessBuilder(jcmd, "" + ProcessHandle.current().pid(), "GC.heap_dump", "-gz=1", args[3]).start().waitFor();
    } else {
      ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(args[3], true);
    }
  }

  record Agent(String login, Set<String> skills) {}

  record Comment(Agent author, String text) {}

  record Ticket(long number, Account account, LocalDate opened, List<Comment> comments) {}

  static final class Account {
    String email;
    String country;
    Account parent;
    final Deque<Ticket> tickets = new ArrayDeque<>(2);
    final Map<String, Integer> quotas = new HashMap<>();
  }

  /** A server: maps of every kind, strings that often repeat, small collections, and shared references. */
  static final class Helpdesk {
    final Map<String, Account> accounts = new ConcurrentHashMap<>();
    final NavigableMap<String, Account> directory = new ConcurrentSkipListMap<>();
    final Map<Long, Ticket> openTickets = new LinkedHashMap<>();
    final Agent[] agents;

    Helpdesk(int objects) {
      agents = new Agent[1 + objects / 400];
      Arrays.setAll(agents, i -> new Agent("agent" + i, Set.of("skill " + random.nextInt(200))));
      var all = new Account[1 + objects / 38];
      for (int i = 0; i < all.length; i++) {
        var account = all[i] = new Account();
        account.email = Long.toString(random.nextLong() >>> 8, 36) + "@example.org";
        account.country = (i % 40 == 0 ? "国 " : "country ") + random.nextInt(250);
        if (i % 5 == 4) account.parent = all[random.nextInt(i)];
        for (int q = random.nextInt(3); q > 0; q--) account.quotas.put("quota " + q, random.nextInt(9_000));
        accounts.put("A-" + i, account);
        if (i % 4 == 0) directory.put(account.email, account);
      }
      for (long number = 0; number < 2L * all.length; number++) {
        var ticket = new Ticket(number, any(all), LocalDate.ofEpochDay(number % 9_000), new ArrayList<>());
        for (int c = random.nextInt(3); c >= 0; c--) {
          ticket.comments.add(new Comment(any(agents), "Reply " + random.nextInt(50_000)));
        }
        ticket.account.tickets.add(ticket);
        if (random.nextBoolean()) openTickets.put(number, ticket);
      }
    }
  }

  /** A real program's heap: javac's model of the JDK, as many times over as it takes. */
  static Object symbolTables(int objects) {
    var compilers = new ArrayList<Object>();
    for (long left = objects; left > 0; left -= 1_650_000) {
      var task = ToolProvider.getSystemJavaCompiler().getTask(null, null, problem -> {}, null, null, null);
      var elements = ((com.sun.source.util.JavacTask) task).getElements();
      elements.getTypeElement("java.lang.String");
      var pending = new ArrayDeque<javax.lang.model.element.Element>(elements.getAllModuleElements());
      while (!pending.isEmpty()) {
        try {
          pending.addAll(pending.poll().getEnclosedElements());
        } catch (RuntimeException notInThisJdk) {
          continue;
        }
      }
      compilers.add(task);
    }
    return compilers;
  }

  static final class Vertex {
    Vertex a, b, c;
  }

  /** No locality: every cache and every branch predictor misses. */
  static Object randomGraph(int objects) {
    var vertices = new Vertex[objects];
    Arrays.setAll(vertices, i -> new Vertex());
    for (var vertex : vertices) {
      vertex.a = any(vertices);
      vertex.b = any(vertices);
      vertex.c = any(vertices);
    }
    return Arrays.copyOf(vertices, 500);
  }

  /** Depth: linked collections, and two rails joined by rungs. */
  static Object lists(int objects) {
    var backlog = new java.util.concurrent.LinkedBlockingQueue<Object>();
    var history = new LinkedList<Object>();
    Vertex left = null, right = null;
    for (int i = 0; i < objects / 6; i++) {
      backlog.add(new int[0]);
      history.add(new Object());
      var next = new Vertex();
      next.a = left;
      next.b = new Vertex();
      next.b.a = right;
      left = next;
      right = next.b;
    }
    return new Object[] {backlog, history, left};
  }

  /** Few objects and many bytes. */
  static Object pages(long bytes) {
    var pages = new HashMap<Integer, byte[]>();
    while (bytes > 0) {
      var page = new byte[512 << random.nextInt(10)];
      random.nextBytes(page);
      pages.put(pages.size(), page);
      bytes -= page.length;
    }
    return pages;
  }

  static <T> T any(T[] items) {
    return items[random.nextInt(items.length)];
  }
}
