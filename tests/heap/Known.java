import java.io.File;
import java.math.*;
import java.net.*;
import java.time.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

/** Keeps each sample beside what Java itself says is in it. Java 8 syntax, with later classes by reflection. */
class Main {
  static class Sample {
    Object subject;
    String[] expected;
    boolean ordered;
  }

  static class Colliding implements Comparable<Colliding> {
    final int n;
    Colliding(int n) { this.n = n; }
    public int hashCode() { return 7; }
    public int compareTo(Colliding other) { return n - other.n; }
    public String toString() { return "Main$Colliding"; }
  }

  /** Its own fields have the names of the ones that matter in its ancestor. */
  static class Shadowing extends ArrayList<Object> { int size = 99; Object[] elementData = {"wrong"}; }
  enum Colour { RED, GREEN, BLUE; String name = "wrong"; }
  static class Leaf {}

  static final List<Sample> collections = new ArrayList<>(), previews = new ArrayList<>();
  static final List<Object> keptAlive = new ArrayList<>();
  static Map<String, Object> sessions = new HashMap<>(), sorted = new TreeMap<>(), linked = new LinkedHashMap<>();
  static Map<Object, Object> concurrent = Collections.synchronizedMap(new ConcurrentHashMap<>());
  static List<Object> list = new ArrayList<>(), nodes = new LinkedList<>();
  static Set<Object> listeners = new HashSet<>();
  static String[] texts = {"", "plain", "caf\u00e9 \u0080\u009f", "\ufeff\u9867\u5ba2 \ud83d\ude00", "nul\0inside"};

  public static void main(String[] args) throws Exception {
    for (int n : new int[] {0, 1, 2, 40}) {
      for (Collection<Object> empty : Arrays.<Collection<Object>>asList(
          new ArrayList<>(), new Shadowing(), new LinkedList<>(), new Vector<>(), new Stack<>(), new ArrayDeque<>(),
          new PriorityQueue<>(), new CopyOnWriteArrayList<>(), new CopyOnWriteArraySet<>(), new LinkedHashSet<>(),
          new TreeSet<>(), new ConcurrentSkipListSet<>(), new ArrayBlockingQueue<>(50), new LinkedBlockingQueue<>(),
          new LinkedBlockingDeque<>(), new PriorityBlockingQueue<>(), new ConcurrentLinkedQueue<>(),
          new ConcurrentLinkedDeque<>(), new LinkedTransferQueue<>(), new HashSet<>(), ConcurrentHashMap.newKeySet(),
          Collections.synchronizedList(new ArrayList<>()), Collections.newSetFromMap(new WeakHashMap<>()))) {
        // Moves a ring's head, and leaves removed nodes behind.
        for (int i = 0; i < 30; i++) { empty.add("gone"); empty.remove("gone"); }
        collection(filled(empty, n), true);
      }
      for (Map<Object, Object> empty : Arrays.<Map<Object, Object>>asList(
          new HashMap<>(), new LinkedHashMap<>(), new TreeMap<>(), new ConcurrentHashMap<>(), new ConcurrentSkipListMap<>())) {
        collection(filled(empty, n), true);
        collection(Collections.unmodifiableMap(empty), true);
      }
      for (Map<Object, Object> empty : Arrays.<Map<Object, Object>>asList(
          new Hashtable<>(), new Properties(), new WeakHashMap<>(), new IdentityHashMap<>())) {
        collection(filled(empty, n), false);
      }
      List<Object> elements = filled(new ArrayList<>(), n);
      Map<Object, Object> pairs = filled(new LinkedHashMap<>(), n);
      collection(Arrays.asList(elements.toArray()), true);
      collection(pairs.values(), true);
      if (!System.getProperty("java.version").startsWith("1.")) {
        collection(List.class.getMethod("copyOf", Collection.class).invoke(null, elements), true);
        collection(Set.class.getMethod("copyOf", Collection.class).invoke(null, elements), false);
        collection(Map.class.getMethod("copyOf", Map.class).invoke(null, pairs), false);
      }
      if (GUAVA != null) guava(elements, pairs);
    }
    for (Map<Object, Object> map : Arrays.<Map<Object, Object>>asList(new HashMap<>(), new ConcurrentHashMap<>())) {
      for (int i = 0; i < 100; i++) map.put(new Colliding(i), i);
      collection(map, false);
    }
    for (Map<Object, Object> map : Arrays.<Map<Object, Object>>asList(new HashMap<>(), new WeakHashMap<>(), new IdentityHashMap<>())) {
      map.put(null, null);
      collection(map, true);
    }
    Map<Colour, Object> byColour = new EnumMap<>(Colour.class);
    byColour.put(Colour.BLUE, 1);
    byColour.put(Colour.RED, null);
    for (Object each : new Object[] {
        byColour, EnumSet.of(Colour.RED, Colour.BLUE), EnumSet.of(Character.UnicodeScript.LATIN, Character.UnicodeScript.UNKNOWN),
        Collections.emptyList(), Collections.emptyMap(), Collections.singleton(1), Collections.singletonList(null),
        Collections.singletonMap("k", 'v'), new LinkedList<>(Arrays.asList(1, null, 3))}) collection(each, true);

    for (Object each : new Object[] {
        true, (byte) -3, 'x', (short) 300, -70000, Long.MIN_VALUE, 0.1f, 2.5, Double.NaN, Colour.GREEN, new AtomicLong(9),
        new AtomicBoolean(true), new StringBuilder("built \u9867"), new BigInteger("-123456789012345678901234567890"),
        new BigDecimal("-0.0042"), new BigDecimal("12345678901234567890123.45"), UUID.randomUUID(), new File("/a/b"),
        Instant.ofEpochSecond(1700000000, 123456000), Instant.ofEpochSecond(5), LocalDate.of(2024, 2, 9),
        OffsetDateTime.of(2024, 2, 9, 1, 2, 3, 4000000, ZoneOffset.ofHours(2))}) preview(each, each.toString());
    preview(new Date(1700000000123L), "2023-11-14T22:13:20.123Z");
    Date moved = new Date(1700000000123L);
    moved.setYear(99);
    preview(moved, "none");
    preview(new Thread("worker-1") { String name = "wrong"; }, "worker-1");

    for (int i = 0; i < 50; i++) {
      for (Map<String, Object> map : Arrays.asList(sessions, sorted, linked)) map.put("s" + i, i == 31 ? new Leaf() : "other");
      concurrent.put((long) i, i == 31 ? new Leaf() : "other");
      for (List<Object> each : Arrays.asList(list, nodes)) each.add(i == 9 || i == 44 ? new Leaf() : null);
    }
    listeners.add(new Leaf());
    Dump.now();
  }

  static final File GUAVA_JAR = new File("/usr/share/java/guava.jar");
  static final ClassLoader GUAVA = load();

  static ClassLoader load() {
    try {
      return GUAVA_JAR.exists() ? new URLClassLoader(new URL[] {GUAVA_JAR.toURI().toURL()}) : null;
    } catch (MalformedURLException e) {
      throw new IllegalStateException(e);
    }
  }

  static void guava(List<Object> elements, Map<Object, Object> pairs) throws Exception {
    for (String name : "ImmutableList ImmutableSet ImmutableSortedSet".split(" ")) {
      collection(GUAVA.loadClass("com.google.common.collect." + name).getMethod("copyOf", Collection.class).invoke(null, elements), true);
    }
    for (String name : "ImmutableMap ImmutableBiMap ImmutableSortedMap".split(" ")) {
      collection(GUAVA.loadClass("com.google.common.collect." + name).getMethod("copyOf", Map.class).invoke(null, pairs), true);
    }
    collection(GUAVA.loadClass("com.google.common.collect.HashBiMap").getMethod("create", Map.class).invoke(null, pairs), true);
    Class<?> builder = GUAVA.loadClass("com.google.common.cache.CacheBuilder");
    for (String spec : new String[] {"maximumSize=1000", "weakKeys,softValues"}) {
      Object cache = builder.getMethod("build").invoke(builder.getMethod("from", String.class).invoke(null, spec));
      Map<Object, Object> view = (Map<Object, Object>) GUAVA.loadClass("com.google.common.cache.Cache").getMethod("asMap").invoke(cache);
      view.putAll(pairs);
      collection(view, false).subject = cache;
    }
  }

  static <C extends Collection<Object>> C filled(C collection, int n) {
    for (int i = 0; i < n; i++) collection.add(kept("e" + i * 7 % 41));
    return collection;
  }

  static Map<Object, Object> filled(Map<Object, Object> map, int n) {
    for (int i = 0; i < n; i++) map.put(kept("k" + i * 7 % 41), kept(1000 + i));
    return map;
  }

  static Object kept(Object object) {
    keptAlive.add(object);
    return object;
  }

  static Sample collection(Object subject, boolean ordered) {
    Sample sample = new Sample();
    List<String> expected = new ArrayList<>();
    for (Object each : subject instanceof Map ? ((Map<?, ?>) subject).entrySet() : (Collection<?>) subject) expected.add("" + each);
    sample.subject = subject;
    sample.expected = expected.toArray(new String[0]);
    sample.ordered = ordered && !(subject.getClass().getName().endsWith("SetFromMap"));
    collections.add(sample);
    return sample;
  }

  static void preview(Object subject, String expected) {
    Sample sample = new Sample();
    sample.subject = subject;
    sample.expected = new String[] {expected};
    previews.add(sample);
  }
}
