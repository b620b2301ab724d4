package shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.ref.SoftReference;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.Consumer;

/** A small shop whose heap is the app's sample. It leaks every session: see {@link Session#close}. */
public final class Shopfront {
  static final Catalog CATALOG = new Catalog(1_500);
  static final PriceFeed PRICES = new PriceFeed();
  static final Map<Integer, Session> OPEN_SESSIONS = new ConcurrentHashMap<>();
  static final BlockingQueue<Order> ORDERS = new LinkedBlockingQueue<>();

  private static final int VISITS = 1_200;
  private static final int STILL_BROWSING = 25;

  public static void main(String[] args) throws Exception {
    start("price-feed", Shopfront::publishPrices);
    start("order-export", Shopfront::exportOrders);

    Iterator<String> names = List.of("http-worker-1", "http-worker-2", "http-worker-3").iterator();
    ExecutorService workers = Executors.newFixedThreadPool(3, work -> new Thread(work, names.next()));
    for (int visit = 0; visit < VISITS; visit++) {
      int id = visit;
      workers.submit(() -> serveVisit(id)).get();
    }
    System.out.println("ready");
    Thread.currentThread().join();
  }

  private static void serveVisit(int id) {
    Random random = new Random(id);
    Session session = new Session(id, Requests.headers(random));
    OPEN_SESSIONS.put(id, session);
    for (int page = random.nextInt(4); page >= 0; page--) session.view(CATALOG.any(random));
    if (random.nextInt(3) == 0) ORDERS.add(session.checkOut());
    if (id < VISITS - STILL_BROWSING) OPEN_SESSIONS.remove(id).close();
  }

  private static Void publishPrices() throws InterruptedException {
    for (Random random = new Random(1); ; Thread.sleep(60_000)) PRICES.publish(CATALOG.any(random));
  }

  /** Holds its batch in a local variable, so the thread retains it. */
  private static Void exportOrders() throws InterruptedException {
    List<byte[]> batch = new ArrayList<>();
    while (true) {
      batch.add(Arrays.copyOf(ORDERS.take().toString().getBytes(UTF_8), 2_048));
      if (batch.size() == 1_000) batch.clear();
    }
  }

  private static void start(String name, Callable<Void> loop) {
    new Thread(new FutureTask<>(loop), name).start();
  }
}

final class Session {
  private final int id;
  private final Map<String, String> headers;
  /** Sized for far more than it ever holds. */
  private final Map<String, Object> attributes = new HashMap<>(256);
  private final Cart cart = new Cart();
  private final Deque<RenderedPage> history = new ArrayDeque<>();
  private boolean closed;

  Session(int id, Map<String, String> headers) {
    this.id = id;
    this.headers = headers;
    attributes.put("currency", "EUR");
    Shopfront.PRICES.subscribe(this::onPriceChange);
  }

  void view(Product product) {
    history.push(new RenderedPage("/products/" + product.sku(), Shopfront.CATALOG.render(product)));
    cart.lines.add(new CartLine(product, 1));
  }

  Order checkOut() {
    return new Order(id, headers.get("Accept-Language"), List.copyOf(cart.lines));
  }

  /** The leak: each method reference is a new object, so this is not the listener that subscribed. */
  void close() {
    closed = true;
    Shopfront.PRICES.unsubscribe(this::onPriceChange);
  }

  private void onPriceChange(Product product) {
    if (!closed) cart.needsRepricing = true;
  }
}

final class PriceFeed {
  private final List<Consumer<Product>> listeners = new CopyOnWriteArrayList<>();

  void subscribe(Consumer<Product> listener) {
    listeners.add(listener);
  }

  void unsubscribe(Consumer<Product> listener) {
    listeners.remove(listener);
  }

  void publish(Product changed) {
    listeners.forEach(listener -> listener.accept(changed));
  }
}

final class Catalog {
  private static final String[] COLOURS = {"Amber", "Slate", "Teal", "Ivory", "Olive"};
  private static final String[] KINDS = {"kettle", "lamp", "rucksack", "notebook", "teapot", "blanket"};

  private final List<Product> products = new ArrayList<>();
  private final Map<String, Product> bySku = new TreeMap<>();
  private final Map<String, SoftReference<int[]>> thumbnails = new HashMap<>();

  Catalog(int size) {
    for (int i = 0; i < size; i++) {
      Product product = new Product("SKU-" + (10_000 + i), COLOURS[i % 5] + " " + KINDS[i % 6], 499 + i % 40 * 100);
      products.add(product);
      bySku.put(product.sku(), product);
      if (i < 64) thumbnails.put(product.sku(), new SoftReference<>(new int[64 * 64]));
    }
  }

  Product any(Random random) {
    return products.get(random.nextInt(products.size()));
  }

  byte[] render(Product product) {
    String related = "<li class=\"related\">More like this " + product.name() + "</li>\n";
    return ("<h1>" + product.name() + "</h1>\n" + related.repeat(40 + product.cents() / 50)).getBytes(UTF_8);
  }
}

final class Requests {
  private static final String[] AGENTS = {
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/126.0 Safari/537.36",
    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148",
    "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0",
  };
  private static final String[] LANGUAGES = {"en-GB,en;q=0.9", "de-DE,de;q=0.8", "ja-JP,ja;q=0.9"};

  /** Parsing makes a new copy of each name and value, so the heap fills with duplicate strings. */
  static Map<String, String> headers(Random random) {
    String request =
        String.join(
            "\n",
            "Host: shop.example.com",
            "Accept: text/html,application/xhtml+xml,application/xml;q=0.9",
            "Accept-Language: " + LANGUAGES[random.nextInt(3)],
            "User-Agent: " + AGENTS[random.nextInt(3)]);
    Map<String, String> headers = new LinkedHashMap<>();
    request.lines().map(line -> line.split(": ")).forEach(pair -> headers.put(pair[0], pair[1]));
    return headers;
  }
}

final class Cart {
  final List<CartLine> lines = new ArrayList<>(100);
  boolean needsRepricing;
}

record Product(String sku, String name, int cents) {}

record CartLine(Product product, int quantity) {}

record RenderedPage(String path, byte[] html) {}

record Order(int session, String language, List<CartLine> lines) {}
