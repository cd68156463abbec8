# nbgrader skips a config file that raises, and would then run students' code unconfined.
# So this file imports nothing: classes are named by strings.
c = get_config()  # noqa: F821

# A handout's unfinished task raises nothing, so that Run All reaches every check.
c.ClearSolutions.code_stub = {"python": "# YOUR CODE HERE"}

# `nbgrader autograde` and the formgrader's button mark as `course grade` does.
c.Autograde.exporter_class = "course.grading.autograde.GradingExporter"

# nbgrader's own feedback would show hidden tests and mark schemes.
c.GenerateFeedback.exporter_class = "course.pages.exporter.FeedbackExporter"
c.GenerateFeedback.preprocessors = []

# nbgrader's own export would give 0 to a student who is held or not yet marked.
c.ExportApp.plugin_class = "course.lms.nbgrader_export.MarksExport"
