import jakarta.servlet.http.*;
import java.io.*;
import java.net.*;
import java.util.*;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/** Tomcat, which has served itself requests that each left a session behind. It prints READY, and ends with its input. */
public class WebServer {
    static final class Shop extends HttpServlet {
        private static final long serialVersionUID = 1;

        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            ArrayList<String> basket = new ArrayList<>();
            for (int i = 0; i < 200; i++) basket.add(request.getQueryString() + "-item-" + i);
            request.getSession().setAttribute("basket", basket);
            response.getWriter().println(basket.size());
        }
    }

    public static void main(String[] args) throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setSilent(true);
        tomcat.setBaseDir("tomcat");
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        Context shop = tomcat.addContext("", null);
        Tomcat.addServlet(shop, "shop", new Shop()).addMapping("/");
        tomcat.start();
        for (int visitor = 0; visitor < 100; visitor++) {
            URL page = URI.create("http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + "/?" + visitor).toURL();
            try (InputStream body = page.openConnection(Proxy.NO_PROXY).getInputStream()) {
                body.readAllBytes();
            }
        }
        System.gc();
        System.out.println("READY");
        System.in.read();
        System.exit(0);
    }
}
