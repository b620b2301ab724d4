import { existsSync } from 'node:fs';
import { javaDump } from '../support/java';

const IMPORTS =
  'import java.util.*; import java.util.concurrent.*; import java.nio.file.*; import java.net.*;';
export const program = (body: string) => `${IMPORTS}\npublic class Main {\n${body}\n}`;

export const LISTENER = program(`
  interface Listener { void changed(); }
  static class PriceFeed { final List<Listener> listeners = new ArrayList<>(); }
  static class Session implements Listener {
    boolean closed;
    final byte[] cart = new byte[50_000];
    Session() { FEED.listeners.add(this); }
    public void changed() {}
    void close() { closed = true; }
  }
  static final PriceFeed FEED = new PriceFeed();
  public static void main(String[] args) throws Exception {
    for (int i = 0; i < 20; i++) new Session().close();
    Dump.now();
  }`);

export const THREAD_LOCAL = program(`
  static class Request { boolean answered; final byte[] body = new byte[300_000]; }
  static final ThreadLocal<Request> CURRENT = new ThreadLocal<>();
  static final ExecutorService POOL = Executors.newFixedThreadPool(2);
  public static void main(String[] args) throws Exception {
    for (int i = 0; i < 2; i++) POOL.submit(() -> { CURRENT.set(new Request()); CURRENT.get().answered = true; }).get();
    Dump.now();
  }`);

export const CACHE = program(`
  static class Report { final long expiresAt = 0; final byte[] pdf = new byte[40_000]; }
  static class ReportCache { final Map<String, Report> byId = new ConcurrentHashMap<>(); }
  static final ReportCache CACHE = new ReportCache();
  public static void main(String[] args) throws Exception {
    for (int i = 0; i < 200; i++) CACHE.byId.put("report-" + i, new Report());
    Dump.now();
  }`);

/** Does all that the others do, and tidies up. */
export const HEALTHY = program(`
  static final ThreadLocal<byte[]> BUFFER = new ThreadLocal<>();
  static final ExecutorService POOL = Executors.newFixedThreadPool(2);
  public static void main(String[] args) throws Exception {
    for (int i = 0; i < 8; i++) POOL.submit(() -> { BUFFER.set(new byte[100_000]); BUFFER.remove(); }).get();
    ExecutorService batch = Executors.newCachedThreadPool();
    batch.submit(() -> {}).get();
    batch.shutdown();
    batch.awaitTermination(1, TimeUnit.MINUTES);
    Thread worker = new Thread(() -> {});
    worker.start();
    worker.join();
    new URLClassLoader(new URL[0]).close();
    Dump.now();
    System.out.println(worker + " " + batch);
  }`);

/** Debian's tomcat10-common. */
const TOMCAT = process.env.CATALINA_HOME ?? '/usr/share/tomcat10';
export const hasTomcat = existsSync(`${TOMCAT}/bin/bootstrap.jar`);

/** Starts Tomcat as its scripts do, with no connector, deploys a web app that runs `onStart`, and deploys it again. */
export const redeployedInTomcat = (onStart: string) =>
  javaDump(
    program(`
  static void write(String path, String text) throws Exception {
    Files.createDirectories(Paths.get(path).getParent());
    Files.writeString(Paths.get(path), text);
  }
  public static void main(String[] args) throws Exception {
    write("conf/server.xml", "<Server port='-1'><Service name='Catalina'><Engine name='Catalina' defaultHost='localhost'>"
        + "<Host name='localhost' appBase='webapps' autoDeploy='false'/></Engine></Service></Server>");
    write("conf/catalina.properties", "common.loader=\\"${TOMCAT}/lib/*.jar\\"\\ntomcat.util.scan.StandardJarScanFilter.jarsToSkip=*.jar");
    write("webapps/shop/WEB-INF/web.xml", "<web-app xmlns='https://jakarta.ee/xml/ns/jakartaee' version='6.0'>"
        + "<listener><listener-class>shop.Startup</listener-class></listener></web-app>");
    write("src/Startup.java", ${JSON.stringify(`package shop;
      public class Startup implements jakarta.servlet.ServletContextListener {
        static final byte[] CATALOGUE = new byte[2_000_000];
        static final ThreadLocal<Object> CURRENT = new ThreadLocal<>();
        static class Flusher extends Thread {}
        public void contextInitialized(jakarta.servlet.ServletContextEvent event) { ${onStart} }
      }`)});
    String javac = System.getProperty("java.home") + "/bin/javac";
    if (new ProcessBuilder(javac, "-cp", "${TOMCAT}/lib/servlet-api.jar", "-d", "webapps/shop/WEB-INF/classes", "src/Startup.java")
        .inheritIO().start().waitFor() != 0) return;

    System.setProperty("catalina.home", "${TOMCAT}");
    System.setProperty("catalina.base", Paths.get("").toAbsolutePath().toString());
    URL[] jars = {Paths.get("${TOMCAT}/bin/bootstrap.jar").toUri().toURL(), Paths.get("${TOMCAT}/bin/tomcat-juli.jar").toUri().toURL()};
    Class<?> bootstrap = new URLClassLoader(jars).loadClass("org.apache.catalina.startup.Bootstrap");
    Object tomcat = bootstrap.getConstructor().newInstance();
    bootstrap.getMethod("start").invoke(tomcat);

    var beans = java.lang.management.ManagementFactory.getPlatformMBeanServer();
    var deployer = new javax.management.ObjectName("Catalina:type=Deployer,host=localhost");
    for (String step : List.of("unmanageApp", "check"))
      beans.invoke(deployer, step, new Object[] {"/shop"}, new String[] {"java.lang.String"});
    Dump.now();
    System.out.println(tomcat);
  }`),
    // The common loader's parent is the system's, which must have Tomcat's logging.
    { flags: [`-Xbootclasspath/a:${TOMCAT}/bin/tomcat-juli.jar`] },
  );

export const SHUTDOWN_HOOK = 'Runtime.getRuntime().addShutdownHook(new Flusher());';
