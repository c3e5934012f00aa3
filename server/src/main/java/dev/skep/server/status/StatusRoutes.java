package dev.skep.server.status;

import dev.skep.engine.catalog.Catalog;
import dev.skep.engine.commit.Tables;
import dev.skep.engine.config.Secrets;
import dev.skep.engine.error.SkepException;
import dev.skep.engine.profile.StatementLog;
import dev.skep.engine.session.Engine;
import dev.skep.engine.session.Session;
import dev.skep.server.http.Gate;
import dev.skep.server.http.Response;
import dev.skep.server.http.Route;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.slf4j.LoggerFactory;

/** The routes by which people and monitors watch a server. */
public final class StatusRoutes {
    private StatusRoutes() {}

    public static Map<String, Route> of(Session keeper, BooleanSupplier stopping) {
        Engine engine = keeper.engine();
        StatementLog log = engine.watch();
        return Map.of(
                "GET /",
                new OverviewPage(engine, log),
                "GET /statement",
                new StatementPage(log),
                "GET /metrics",
                request -> Metrics.read(engine, log),
                Gate.HEALTH,
                request -> stopping.getAsBoolean() ? Response.text(503, "stopping") : health(keeper.tables()));
    }

    /** One of the engine's sessions is the server's own. */
    static int connections(Engine engine) {
        return Math.max(0, engine.sessionCount() - 1);
    }

    /** Anyone may ask, so the answer names no path and no cause. */
    private static Response health(Tables tables) {
        try {
            if (tables.storage().exists(tables.warehouse().state("format.json"))) {
                var unused = tables.catalog().requireDatabase(Catalog.DEFAULT_DATABASE);
                return Response.text(200, "ok");
            }
        } catch (SkepException e) {
            LoggerFactory.getLogger(StatusRoutes.class)
                    .warn("The health check failed: {}", Secrets.hiddenIn(e.detail()));
        }
        return Response.text(503, "the warehouse cannot be read");
    }
}
