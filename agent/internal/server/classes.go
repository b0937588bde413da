package server

import "github.com/lightloop/lightloop/agent/internal/job"

func init() {
	opens("classes.train", (*job.Service).TrainClasses)
	opens("classes.predict", (*job.Service).Classify)
}
