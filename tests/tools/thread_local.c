/* An analyzer that counts events in thread-local storage, as a plug-in may. */
#include <weir.h>

static _Thread_local uint64_t counted;

static void consume(const weir_run *run, const weir_event *events, size_t count) {
    (void)run;
    (void)events;
    counted += count;
}

static void collect(const weir_run *run, weir_report *report) {
    (void)run;
    weir_put_count(weir_payload(report), "events", counted);
    weir_summary(report, "counted");
}

static const weir_analyzer analyzer = {
    .id = "thread_local",
    .display_name = "Thread-local count",
    .description = "How many events came on the thread that reports?",
    .formula = "A count.",
    .types = WEIR_EVERY_TYPE,
    .consume = consume,
    .collect = collect,
};

int main(int argc, char **argv) {
    return weir_analyzer_main(&analyzer, argc, argv);
}
