#include "cli/run/sites.h"

#include <stdlib.h>
#include <string.h>

#include "cli/doctor/judgement.h"
#include "common/base/files.h"

static status_t add_site(sites_t *sites, const launcher_t *launcher, series_t *series,
                         stand_t stand, unsigned hosts) {
    site_t *site = &sites->items[sites->count++];
    const char *scratch;
    *site = (site_t){.stand = stand, .hosts = hosts};
    stand.environment = series->environment;
    TRY(folder_create_unique(series->folder, &scratch));
    status_t status = survey_take(&site->survey, launcher, &stand, scratch);
    status_t removed = folder_remove(scratch);
    return status != STATUS_OK ? status : removed;
}

static status_t find_pairs(sites_t *sites, const launcher_t *launcher, series_t *series) {
    const unsigned everything = BIT(ON_PAIR) | BIT(ON_ONE_RANK) | BIT(ON_ALL_RANKS);
    TRY(add_site(sites, launcher, series, (stand_t){.ranks = 2, .spread = SPREAD_ACROSS_NODES},
                 everything));
    if (sites->items[0].survey.nodes == 1)
        return STATUS_OK;
    if (add_site(sites, launcher, series, (stand_t){.ranks = 2, .spread = SPREAD_WITHIN_NODE},
                 BIT(ON_PAIR)) != STATUS_OK ||
        sites->items[1].survey.nodes > 1) {
        series_note(series, "skipped",
                    "a pair within a node: the launcher does not put two ranks on one");
        sites->count--;
    }
    return STATUS_OK;
}

static void settle_gpus(sites_t *sites, site_t *site, series_t *series) {
    const char *why_not = mps_provide(&sites->mps, &site->survey, &site->stand);
    if (site->survey.refusal && !site->stand.mps) {
        site->survey.has_gpu = false;
        site->survey.why_no_gpu = site->survey.refusal;
    } else if (why_not) {
        series_note(series, "warning",
                    text_keep("ranks share a GPU without MPS (%s), so their GPU times are marked "
                              "timesliced and feed no verdict",
                              why_not));
    } else if (site->stand.mps) {
        series_note(series, "note",
                    "ranks share a GPU, so a private MPS daemon runs until the end");
    }
    if (!site->survey.has_gpu)
        series_note(series, "skipped",
                    text_keep("the GPU routes and the copies: %s. The source's results/reference "
                              "shows what a GPU run gives",
                              site->survey.why_no_gpu));
}

status_t sites_find(sites_t *sites, const launcher_t *launcher, size_t ranks, series_t *series) {
    TRY(find_pairs(sites, launcher, series));
    if (ranks > 2) {
        sites->items[0].hosts &= ~BIT(ON_ALL_RANKS);
        TRY(add_site(sites, launcher, series, (stand_t){.ranks = ranks}, BIT(ON_ALL_RANKS)));
    }
    for (size_t i = 0; i < sites->count; i++)
        settle_gpus(sites, &sites->items[i], series);
    return STATUS_OK;
}

static status_t draw_conclusions(const examination_t *examination, bool is_first, series_t *series,
                                 abilities_t *abilities) {
    verdict_t verdict = judge(examination, 0);
    finding_t send = GREATER(examination_finding(examination, OPERATION_SEND, PROBED_DEVICE),
                             examination_finding(examination, OPERATION_ISEND, PROBED_DEVICE));
    // What delivers wrong data is still run, so that the results show at which sizes.
    abilities->sends_aware = send == FINDING_WORKS || send == FINDING_WRONG_DATA;
    finding_t allreduce = examination_finding(examination, OPERATION_ALLREDUCE, PROBED_DEVICE);
    abilities->reduces_aware = allreduce == FINDING_WORKS || allreduce == FINDING_WRONG_DATA;
    if (verdict.status == STATUS_FAILED) {
        series_note(series, "failed",
                    text_keep("the diagnosis: %.*s", (int)strlen(verdict.line) - 1, verdict.line));
        series->failures++;
    }
    if (abilities->has_gpu && !(abilities->sends_aware && abilities->reduces_aware)) {
        texts_t advice = prescribe(examination);
        series_note(series, "skipped",
                    text_keep("the aware route%s. %s %s",
                              abilities->sends_aware ? " of allreduce" : "", verdict.line,
                              advice.count ? advice.items[0] : ""));
        free(advice.items);
    }
    return is_first || verdict.status == STATUS_FAILED
               ? diagnosis_save(series->folder, examination, verdict)
               : STATUS_OK;
}

status_t site_diagnose(const sites_t *sites, size_t index, const launcher_t *launcher,
                       series_t *series, abilities_t *abilities) {
    const site_t *site = &sites->items[index];
    stand_t stand = site->stand;
    stand.environment = series->environment;
    examination_t examination = {.survey = site->survey,
                                 .obstacle = site->stand.mps ? NULL : site->survey.refusal};
    if (stand.mps)
        examination.survey.listing =
            text_keep("The ranks, before this run started MPS\n%s", site->survey.listing);
    *abilities =
        (abilities_t){.has_gpu = site->survey.has_gpu, .spans_nodes = site->survey.nodes > 1};
    status_t status = examination_run(
        &examination, &(examiner_t){.launcher = launcher,
                                    .stand = &stand,
                                    .scratch = series->folder,
                                    .operations = BIT(OPERATION_SEND) | BIT(OPERATION_ISEND) |
                                                  BIT(OPERATION_ALLREDUCE),
                                    .memories = BIT(PROBED_HOST) | BIT(PROBED_DEVICE),
                                    .timeout = 20});
    if (status == STATUS_OK)
        status = draw_conclusions(&examination, index == 0, series, abilities);
    examination_release(&examination);
    return status;
}
